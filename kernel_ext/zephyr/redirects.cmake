# SPDX-License-Identifier: Apache-2.0

# Every change that Handoff makes to the way Zephyr's own files are compiled. redirect.cmake explains
# a row, and reads this list twice: to see which parts fit this Zephyr, and to apply them.

# The hooked back end.

handoff_redirect(hooked FILE kernel/sched.c INCLUDE hooked/in_sched.h
  WHEN CONFIG_SYNC_IPC OR CONFIG_SCHED_LAZY_QUEUE OR CONFIG_SCHED_WORK_COUNTERS OR
    CONFIG_THREAD_MODE_SWITCH OR CONFIG_SCHED_SLICE_NEEDS_RIVAL
  USES _priq_run_add _priq_run_remove _priq_run_best ready_thread queue_thread dequeue_thread
    update_cache thread_active_elsewhere _sched_spinlock metairq_preempted _priq_wait_add
    z_reset_time_slice z_swap z_pend_curr z_ready_thread
  KNOWS _priq_run_init _priq_run_yield
  NO_OTHER "_priq_run_[a-z_]+")
handoff_confine(hooked "_priq_run_[a-z_]+" sched.c include/priority_q.h)
handoff_confine(hooked "z_priq_[a-z_]*(add|remove|yield|best)" include/priority_q.h priority_queues.c)
handoff_confine(hooked "runq|runq_(add|remove|yield|best)|(de)?queue_thread" sched.c)

handoff_redirect(hooked FILE kernel/timeslicing.c INCLUDE hooked/in_timeslicing.h
  WHEN CONFIG_SCHED_LAZY_TIMESLICE OR
    (CONFIG_SYNC_IPC_DIRECT_SWITCH AND NOT CONFIG_SYNC_IPC_POLICY_STRICT)
  USES z_reset_time_slice z_time_slice "thread_is_sliceable|z_time_slice_size" z_add_timeout
    z_abort_timeout slice_timeout slice_timeouts slice_expired slice_ticks slice_max_prio
    pending_current
  NO_OTHER "z_[a-z_]*(add|abort)[a-z_]*")
handoff_confine(hooked slice_timeouts timeslicing.c)
handoff_redirect(hooked FILE kernel/timeout.c USES elapsed)

# Speed options that leave the scheduler alone, and so work on either back end.

handoff_redirect(timer FILE kernel/timeout.c INCLUDE in_timeout.h
  USES curr_tick timeout_lock announce_remaining next_timeout sys_clock_set_timeout z_time_slice
    "sys_clock_announce|sys_clock_announce_locked"
  KNOWS sys_clock_no_timeout
  NO_OTHER "sys_clock_[a-z_]*(timeout|announce|idle)[a-z_]*")
handoff_confine(timer sys_clock_set_timeout timeout.c)
handoff_redirect(timer FILE kernel/idle.c INCLUDE in_idle.h WRAP arch_cpu_idle arch_cpu_atomic_idle
  USES z_get_next_timeout_expiry k_cpu_idle)

# For the timer and the IPC. The linker wraps no call that LTO has resolved already.
handoff_redirect(idle FILE arch/arm/core/cortex_m/cpu_idle.c WHEN CONFIG_CPU_CORTEX_M NO_LTO)
handoff_redirect(idle FILE arch/riscv/core/cpu_idle.c WHEN CONFIG_RISCV NO_LTO)

handoff_redirect(mpu FILE arch/arm/core/mpu/arm_core_mpu.c
  RENAME z_arm_configure_dynamic_mpu_regions=z_handoff_zephyr_mpu_switch)

handoff_redirect(msgq FILE kernel/msg_q.c INCLUDE in_msg_q.h USES memcpy)

# The IPC, on either back end.

handoff_redirect(ipc FILE kernel/idle.c INCLUDE in_idle.h WHEN NOT CONFIG_SCHED_LAZY_TIMER
  WRAP arch_cpu_idle arch_cpu_atomic_idle
  USES z_get_next_timeout_expiry k_cpu_idle)
handoff_redirect(ipc DEFINING z_impl_k_mutex_unlock INCLUDE in_mutex.h
  USES z_impl_k_mutex_lock z_pend_curr z_reschedule z_thread_prio_set
    "held_mutexes|mutex->[a-z_]+ = [a-z_]+->base.prio"
  KNOWS "z_is_[a-z_]+" "z_unpend_[a-z_]+"
  NO_OTHER "z_[a-z_]*(pend|prio_set|resched|swap)[a-z_]*")
handoff_redirect(ipc DEFINING z_thread_abort INCLUDE in_threads.h DEFINE HANDOFF_HOOKS_ABORT)
handoff_redirect(ipc DEFINING z_impl_k_thread_abort INCLUDE in_threads.h
  WHEN CONFIG_ASSERT AND NOT CONFIG_ARCH_HAS_THREAD_ABORT
  DEFINE HANDOFF_HOOKS_ABORT_ENTRY)
handoff_redirect(ipc MATCHING "^[ \t]+thread_abort_hook\\(" INCLUDE in_threads.h
  DEFINE HANDOFF_HOOKS_DEATH)
handoff_redirect(ipc DEFINING z_impl_k_thread_priority_set INCLUDE in_threads.h
  DEFINE HANDOFF_HOOKS_SET)
handoff_redirect(ipc DEFINING z_impl_k_thread_priority_get INCLUDE in_threads.h
  WHEN CONFIG_SYNC_IPC_PRIORITY_INHERITANCE
  DEFINE HANDOFF_HOOKS_GET)
handoff_redirect(ipc MATCHING "k_thread_create_mrsh" INCLUDE in_threads.h
  WHEN CONFIG_SYNC_IPC_PRIORITY_INHERITANCE AND CONFIG_USERSPACE
  DEFINE HANDOFF_HOOKS_CREATE
  USES z_is_prio_lower_or_equal)
