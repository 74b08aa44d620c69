# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)

get_filename_component(handoff_dir ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
list(APPEND EXTRA_ZEPHYR_MODULES ${handoff_dir})

find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(handoff_ipc_tests)

macro(add_suites)
  foreach(suite ${ARGN})
    target_sources(app PRIVATE src/${suite}.c)
  endforeach()
endmacro()

macro(add_suites_ifdef option)
  if(${option})
    add_suites(${ARGN})
  endif()
endmacro()

target_sources(app PRIVATE src/actor.c src/steps.c)

if(CONFIG_SYNC_IPC)
  target_sources(app PRIVATE src/peer.c)
  target_sources_ifdef(CONFIG_CPP app PRIVATE src/cxx.cpp)
  add_suites(deadlock death isr lifecycle messages notify stress thread_control timeouts)
  add_suites(boot closed_memory timeout_range warm_reset)
  add_suites_ifdef(CONFIG_SYNC_IPC_PRIORITY_INHERITANCE
    inherit inherit_mutex mutex_chains save_restore)
  add_suites_ifdef(CONFIG_SMP smp_mutex)
  add_suites_ifdef(CONFIG_TEST_OWN_ABORT_HOOK abort_hook)
  add_suites_ifdef(CONFIG_USERSPACE user user_rights)
  add_suites_ifdef(CONFIG_SMP smp)
  if(CONFIG_SYNC_IPC_MAX_BUFFER GREATER_EQUAL 16)
    add_suites(buffers)
  endif()
endif()

if(CONFIG_SMP AND CONFIG_TIMESLICE_PER_THREAD)
  add_suites(slice_smp)
endif()

# The rest check run order and timing, which are defined only on one CPU.
if(NOT CONFIG_SMP)
  add_suites(ready_queue)
  add_suites_ifdef(CONFIG_TIMESLICING slice_ticks)
  add_suites_ifdef(CONFIG_SCHED_WORK_COUNTERS counters)
endif()

if(CONFIG_SYNC_IPC AND NOT CONFIG_SMP)
  add_suites(context idle inversion policy preemption)
  add_suites_ifdef(CONFIG_SYNC_IPC_PRIORITY_INHERITANCE sections)
  add_suites_ifdef(CONFIG_SCHED_WORK_COUNTERS counters_ipc)
  add_suites_ifdef(CONFIG_HW_STACK_PROTECTION short_stack stack_guard)
  add_suites_ifdef(CONFIG_SYNC_IPC_THREAD_MODE_SWITCH thread_mode)
  add_suites_ifdef(CONFIG_TIMEOUT_64BIT tick_sweep)
  add_suites_ifdef(CONFIG_TIMESLICING slice_steps slices)
  add_suites_ifdef(CONFIG_SCHED_CPU_MASK cpu_mask)
  add_suites_ifdef(CONFIG_SCHED_DEADLINE deadline)
  if(CONFIG_NUM_METAIRQ_PRIORITIES GREATER 0)
    add_suites(meta_irq)
  endif()
endif()

if(CONFIG_SYNC_IPC_THREAD_MODE_SWITCH AND (CONFIG_MPU_STACK_GUARD OR CONFIG_USERSPACE))
  add_suites(mpu_regions)
endif()

if(CONFIG_SYNC_IPC_THREAD_MODE_SWITCH AND CONFIG_BOARD_MPS2)
  add_suites(unmaskable)
endif()

if(CONFIG_BOARD_MPS2 AND CONFIG_ARM_MPU)
  zephyr_linker_sources(ROM_START SORT_KEY zzz skip_aliased_page.ld)
endif()
