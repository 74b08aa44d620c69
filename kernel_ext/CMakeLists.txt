# SPDX-License-Identifier: Apache-2.0

include(zephyr/redirect.cmake)

if(CONFIG_SYNC_IPC_PORTABLE OR HANDOFF_MISFIT_hooked)
  set(back_end portable)
else()
  set(back_end hooked)
endif()
set(parts "")
if(CONFIG_SYNC_IPC)
  list(APPEND parts ipc ${back_end})
elseif(NOT HANDOFF_MISFIT_hooked)
  list(APPEND parts hooked)
endif()
include(zephyr/refuse_misfits.cmake)
if(CONFIG_SCHED_LAZY_TIMER)
  list(APPEND parts timer)
endif()
if(CONFIG_SCHED_LAZY_TIMER OR CONFIG_SYNC_IPC)
  list(APPEND parts idle)
endif()
if(CONFIG_MPU_GUARD_FAST_MOVE)
  list(APPEND parts mpu)
endif()
if(CONFIG_MSGQ_WORD_COPY)
  list(APPEND parts msgq)
endif()

# What the preprocessor cannot see for itself.
set(traits "")
handoff_trait(HANDOFF_ZEPHYR_SLICE_SIZE kernel/timeslicing.c z_time_slice_size)
handoff_trait(HANDOFF_ZEPHYR_HELD_MUTEXES kernel/mutex.c held_mutexes)
handoff_trait(HANDOFF_ZEPHYR_SAVED_PRIORITY kernel/mutex.c
  "mutex->([a-z_]+) = [a-z_]+->base.prio" VALUE)
handoff_trait(HANDOFF_ZEPHYR_LONG_INIT_PRIORITIES include/zephyr/linker/linker-defs.h "_[?][?][?]_")
handoff_trait(HANDOFF_ZEPHYR_COOP_METAIRQ kernel/sched.c
  "CONFIG_NUM_COOP_PRIORITIES > CONFIG_NUM_METAIRQ_PRIORITIES")
handoff_trait(HANDOFF_ZEPHYR_NEXT_TIMEOUT_VOID kernel/timeout.c "next_timeout\\(void\\)")
handoff_trait(HANDOFF_ZEPHYR_ANNOUNCE_LOCKED kernel/timeout.c sys_clock_announce_locked)
handoff_trait(HANDOFF_ZEPHYR_ABORT_MARKS kernel/timeout.c "ANNOUNCING|inflight|z_try_abort")
handoff_trait(HANDOFF_ZEPHYR_UNSIGNED_TICKS kernel/timeout.c "sys_clock_announce[a-z_]*\\(uint32_t")
handoff_trait(HANDOFF_ZEPHYR_UNSIGNED_REMAINING kernel/timeout.c "uint32_t announce_remaining")

set(includes zephyr/${back_end} zephyr arch sched priority)
list(TRANSFORM includes PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
handoff_apply_redirects("${includes}" "${traits}" ${parts})

zephyr_library_compile_definitions(${traits})
zephyr_library_include_directories(${includes}
  ${ZEPHYR_BASE}/kernel/include ${ARCH_DIR}/${ARCH}/include)

zephyr_library_sources_ifdef(CONFIG_SCHED_WORK_COUNTERS sched/counters.c)

zephyr_library_sources_ifdef(CONFIG_MPU_GUARD_FAST_MOVE arch/mpu_guard.c)
if(CONFIG_HANDOFF_THREAD_MODE)
  zephyr_library_sources(arch/thread_mode_switch.S)
  zephyr_library_sources_ifdef(CONFIG_USERSPACE arch/mpu_switch.c)
endif()

if(CONFIG_SYNC_IPC)
  include(zephyr/ipc.cmake)
  handoff_ipc_sources(priority/inheritance.c priority/servers.c)
endif()
