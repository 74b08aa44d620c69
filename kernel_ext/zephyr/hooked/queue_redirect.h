/* SPDX-License-Identifier: Apache-2.0 */

/* Points the macros through which Zephyr's scheduler reaches its ready queue at ours. */

#ifndef HANDOFF_QUEUE_REDIRECT_H_
#define HANDOFF_QUEUE_REDIRECT_H_

#if defined(CONFIG_SMP) || defined(CONFIG_SCHED_CPU_MASK_PIN_ONLY)

/* The queue is Zephyr's as it is; it is only counted. */

static ALWAYS_INLINE void redirect_add(void *queue, struct k_thread *thread)
{
	SCHED_COUNT(queue_inserts);
	_priq_run_add(queue, thread);
}

static ALWAYS_INLINE void redirect_remove(void *queue, struct k_thread *thread)
{
	SCHED_COUNT(queue_removals);
	_priq_run_remove(queue, thread);
}

static ALWAYS_INLINE void redirect_yield(void *queue)
{
	_priq_run_yield(queue);
}

static ALWAYS_INLINE struct k_thread *redirect_best(void *queue)
{
	SCHED_COUNT(scheduler_passes);
	return _priq_run_best(queue);
}

#else

#include <slice.h>

/*
 * Zephyr expands these in a dozen places. A call may overflow the stack, which must not leave the
 * thread's mark at odds with the queue. So they set the mark, and in_sched.h keeps Zephyr from it.
 */
#define REDIRECT_MARKS_THREADS

static inline void redirect_add(void *queue, struct k_thread *thread)
{
	READY_QUEUE(append)(thread);
	z_mark_thread_as_queued(thread);
	slice_note_arrival(thread);
}

static inline void redirect_remove(void *queue, struct k_thread *thread)
{
	READY_QUEUE(remove)(thread);
	z_mark_thread_as_not_queued(thread);
	slice_note_departure(thread);
}

static ALWAYS_INLINE void redirect_yield(void *queue)
{
	READY_QUEUE(yield)();
}

static ALWAYS_INLINE struct k_thread *redirect_best(void *queue)
{
	SCHED_COUNT(scheduler_passes);
	return READY_QUEUE(first)();
}

#endif

#undef _priq_run_add
#undef _priq_run_remove
#undef _priq_run_yield
#undef _priq_run_best
#define _priq_run_add    redirect_add
#define _priq_run_remove redirect_remove
#define _priq_run_yield  redirect_yield
#define _priq_run_best   redirect_best

#endif /* HANDOFF_QUEUE_REDIRECT_H_ */
