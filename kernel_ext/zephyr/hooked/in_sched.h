/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Compiled ahead of Zephyr's kernel/sched.c. It redirects the ready queue and the switch, and gives
 * blocking.inc and swap.inc the scheduler's static functions.
 */

#include <counters.h>
#include <hooks.h>

#include "compat.h"
#include "internal.h"

#include <ipi.h>
#include <wait_q.h>

static void update_cache(int preempt_ok);
static void queue_thread(struct k_thread *thread);
static void dequeue_thread(struct k_thread *thread);
#ifndef CONFIG_SCHED_DIRECT_SWITCH
static void ready_thread(struct k_thread *thread);
#endif
static struct _cpu *thread_active_elsewhere(struct k_thread *thread);

#include "queue_redirect.h"

#ifdef CONFIG_SCHED_LAZY_QUEUE
struct k_thread *z_handoff_lazy_front;
#endif

#ifdef CONFIG_THREAD_MODE_SWITCH
#include <context_switch.h>
#define z_swap(lock, lock_key) (k_spin_release(lock), context_switch((lock_key).key))
#define z_swap_irqlock         context_switch
#endif

#ifdef CONFIG_SCHED_DIRECT_SWITCH
#include "objects.inc"
#endif

#ifdef CONFIG_SYNC_IPC
#include "blocking.inc"
#include <swap.inc>
#endif

#ifdef CONFIG_SCHED_SLICE_NEEDS_RIVAL
static inline void restart_slice(struct k_thread *thread)
{
	slice_restart(thread);
}

#define z_reset_time_slice restart_slice
#endif

#ifdef REDIRECT_MARKS_THREADS
#undef z_mark_thread_as_queued
#undef z_mark_thread_as_not_queued
#define z_mark_thread_as_queued(thread)     ((void)0)
#define z_mark_thread_as_not_queued(thread) ((void)0)
#endif
