/* SPDX-License-Identifier: Apache-2.0 */

/* Zephyr's ways of setting a priority. Of a thread that is no server, they are only observed. */

#include <sched_if.h>

#include "hooks.h"

/*
 * Zephyr does not keep a thread's base priority: a mutex saves whatever its owner runs at. So while
 * one boosts a thread, the base is noted in init_data, which Zephyr sets at creation and never
 * reads. No object lies at the first 257 addresses.
 */
#define NOTE_OF(base) ((uintptr_t)((base) - INT8_MIN) + 1)

static int unboosted(struct k_thread *thread)
{
	uintptr_t offset = (uintptr_t)thread->init_data - NOTE_OF(INT8_MIN);

	return offset <= UINT8_MAX ? (int)offset + INT8_MIN : INT8_MIN;
}

static inline void note_base(struct k_thread *thread, int base, int running)
{
	if (IS_ENABLED(CONFIG_SYNC_IPC_PRIORITY_INHERITANCE) &&
	    (running < base || unboosted(thread) != INT8_MIN)) {
		thread->init_data = running < base ? (void *)NOTE_OF(base) : NULL;
	}
}

int z_handoff_base_take(struct k_thread *thread)
{
	int base = unboosted(thread);

	return MAX(base, sched_priority(thread));
}

void z_handoff_base_leave(struct k_thread *thread, int base)
{
	note_base(thread, base, sched_priority(thread));
	/* From 4.5 on, this is what every unlock restores. */
#if defined(HANDOFF_ZEPHYR_HELD_MUTEXES) && (!defined(Z_MUTEX_PI_ENABLED) || Z_MUTEX_PI_ENABLED)
	thread->orig_prio = base;
#endif
}

/* Sets a priority as a mutex does. A thread in the IPC has no wait queue that Zephyr could use. */
static bool set_for_mutex(struct k_thread *owner, int priority, bool by_zephyr)
{
	bool reschedule = false;

	note_base(owner, z_handoff_base_take(owner), priority);
	if (by_zephyr && sched_wait_of(owner) == NULL) {
		sched_unlock_state();
		reschedule = z_thread_prio_set(owner, priority);
		sched_lock_state();
	} else {
		z_handoff_set_priority(owner, priority);
	}
	return reschedule;
}

void z_handoff_raise_owner(struct k_thread *owner, int priority)
{
	/* For a ready owner, Zephyr would also end the turn of a cooperative caller. */
	(void)set_for_mutex(owner, priority, owner->base.pended_on != NULL);
}

/* An owner that waits itself may pass the change on to a server. */
static __noinline bool set_and_pass_on(struct k_thread *owner, int priority)
{
	bool reschedule = set_for_mutex(owner, priority, true);

	if (z_handoff_on_priority_change(owner)) {
		z_handoff_pass(false);
		reschedule = true;
	}
	sched_unlock_state();
	return reschedule;
}

bool z_handoff_mutex_priority_set(struct k_thread *owner, int priority)
{
	sched_lock_state();
	if (z_handoff_server_count != 0 && z_handoff_on_base_get(owner, INT_MAX) != INT_MAX) {
		sched_unlock_state();
		return false;
	}
	if (owner->base.pended_on != NULL || sched_wait_of(owner) != NULL) {
		return set_and_pass_on(owner, priority);
	}
	note_base(owner, z_handoff_base_take(owner), priority);
	sched_unlock_state();
	return z_thread_prio_set(owner, priority);
}

/*
 * Zephyr's function runs with interrupts masked, so that it cannot switch before the servers
 * follow.
 */
void z_handoff_priority_set(k_tid_t thread, int priority)
{
	sched_key_t key = sched_enter();
	bool ready = (thread->base.thread_state & ~_THREAD_QUEUED) == 0;
	bool concerns_servers = z_handoff_on_base_set(thread, priority);

	__ASSERT(priority >= K_HIGHEST_THREAD_PRIO && priority <= K_LOWEST_THREAD_PRIO,
		 "%d is no thread priority", priority);
	if (concerns_servers) {
		priority = sched_priority(thread);
	} else if (priority >= unboosted(thread) || !z_handoff_has_mutex_waiter(thread)) {
		/* Otherwise the note stays: Zephyr undoes a priority that is set under a boost. */
		note_base(thread, priority, priority);
	}
	if (sched_wait_of(thread) != NULL) {
		z_handoff_set_priority(thread, priority);
	} else {
		sched_unlock_state();
		z_handoff_zephyr_priority_set(thread, priority);
		sched_lock_state();
	}
	concerns_servers |= z_handoff_on_priority_change(thread);

	/* A change to a ready thread ends a cooperative caller's turn, as in Zephyr. */
	bool may_switch = IS_ENABLED(CONFIG_SMP) || _current->base.sched_locked == 0;

	if (concerns_servers) {
		z_handoff_pass(ready && _current->base.sched_locked == 0);
	}
	sched_release();
	if ((ready || concerns_servers) && may_switch) {
		z_reschedule_irqlock(key.key);
	} else {
		arch_irq_unlock(key.key);
	}
}

/* Linked in a ready queue that is one list. Moving the chosen thread would take a pass. */
static bool is_in_ready_list(struct k_thread *thread)
{
#if defined(CONFIG_SMP) || defined(CONFIG_SCHED_SCALABLE) || defined(CONFIG_SCHED_MULTIQ)
	return false;
#else
	return thread->base.thread_state == _THREAD_QUEUED && thread != _kernel.ready_q.cache &&
	       !sched_is_lazy_front(thread);
#endif
}

void z_handoff_set_priority_in(struct sched_series *series, struct k_thread *thread, int priority)
{
	_wait_q_t *waiters = thread->base.pended_on;
	struct k_thread **last = &series->last[waiters != NULL];
	bool follows = !IS_ENABLED(CONFIG_SMP) && !IS_ENABLED(CONFIG_SCHED_DEADLINE) &&
		       *last != NULL && (*last)->base.pended_on == waiters &&
		       (waiters != NULL ? !IS_ENABLED(CONFIG_WAITQ_SCALABLE)
					: is_in_ready_list(*last) && is_in_ready_list(thread));

	if (sched_is_preemptible_at(thread, priority)) {
		sched_end_claim(thread);
	}
	/* A list is searched from its head, which would make a series quadratic. */
	if (follows) {
		sys_dlist_remove(&thread->base.qnode_dlist);
		thread->base.prio = priority;
		sys_dlist_insert((*last)->base.qnode_dlist.next, &thread->base.qnode_dlist);
		SYS_PORT_TRACING_OBJ_FUNC(k_thread, sched_priority_set, thread, priority);
	} else {
		z_handoff_set_priority(thread, priority);
	}
	if (waiters != NULL || is_in_ready_list(thread)) {
		*last = thread;
	}
}
