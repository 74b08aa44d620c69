# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
list(APPEND EXTRA_ZEPHYR_MODULES ${CMAKE_CURRENT_SOURCE_DIR}/../..)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(irq_sweep)

if(CONFIG_ZERO_LATENCY_IRQS)
  target_sources(app PRIVATE src/zero_latency.c)
elseif(CONFIG_SMP)
  target_sources(app PRIVATE src/cast.c src/other_cpu.c src/requests.c src/sweep.c)
else()
  target_sources(app PRIVATE
    src/actors.c src/cast.c src/contention.c src/crowd.c src/leases.c src/main.c src/sweep.c
    src/trial.c
  )
  target_sources_ifdef(CONFIG_SYNC_IPC_ASYNC app PRIVATE src/requests.c)
endif()
target_sources_ifdef(CONFIG_SOC_SERIES_MPS2 app PRIVATE src/alarm_mps2.c)
target_sources_ifdef(CONFIG_RISCV app PRIVATE src/alarm_riscv_virt.c)
