/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Who waits for which mutex. A thread has no list of the mutexes that it holds, and may become a
 * server at any time, so all waiters are kept in one list.
 */

#include <sched_if.h>
#include <timeout_q.h>

#include "hooks.h"

/* The latest first. A thread that has been given its mutex stays until it runs. */
static struct k_thread *waiters;

static ALWAYS_INLINE struct mutex_wait *wait_of(struct k_thread *thread)
{
	return thread->base.swap_data;
}

static struct k_thread **place_of(struct k_thread *thread)
{
	struct k_thread **place = &waiters;

	while (*place != NULL && *place != thread) {
		place = &wait_of(*place)->next;
	}
	return place;
}

struct k_mutex *z_handoff_awaited_mutex(struct k_thread *thread)
{
	if (thread->base.pended_on == NULL || *place_of(thread) == NULL) {
		return NULL;
	}
	return wait_of(thread)->mutex;
}

struct k_thread *z_handoff_mutex_blocker(struct k_thread *thread)
{
	struct k_mutex *mutex = z_handoff_awaited_mutex(thread);

	return mutex != NULL && z_is_inactive_timeout(&thread->base.timeout) ? mutex->owner : NULL;
}

void z_handoff_visit_mutex_waiters(void (*visit)(struct k_thread *, struct k_thread *))
{
	for (struct k_thread *thread = waiters; thread != NULL; thread = wait_of(thread)->next) {
		if (wait_of(thread)->mutex->owner != thread) {
			visit(thread, wait_of(thread)->mutex->owner);
		}
	}
}

bool z_handoff_has_mutex_waiter(struct k_thread *owner)
{
	struct k_thread *thread = waiters;

	while (thread != NULL && (thread == owner || wait_of(thread)->mutex->owner != owner)) {
		thread = wait_of(thread)->next;
	}
	return thread != NULL;
}

/* A thread has begun to wait for a mutex or, without `waits`, has stopped. */
static __noinline void tell_servers(struct k_thread *thread, bool waits)
{
	struct k_mutex *mutex = wait_of(thread)->mutex;

	z_handoff_on_mutex_wait(thread, waits ? mutex : NULL);
	if (mutex->owner != thread) {
		z_handoff_on_mutex_waiters(mutex->owner);
	}
}

void z_handoff_mutex_forget(struct k_thread *thread)
{
	struct k_thread **place = place_of(thread);

	if (*place != NULL) {
		*place = wait_of(thread)->next;
		if (z_handoff_server_count != 0) {
			tell_servers(thread, false);
		}
	}
}

/* Code that involves no server must see no scheduler pass that Zephyr would not make. */
static void settle(void)
{
	if (z_handoff_on_settle()) {
		z_handoff_pass(false);
	}
}

/* Zephyr would leave the owner's priority until the waiter next runs. */
static void time_out(struct _timeout *timeout)
{
	sched_key_t key = sched_enter();

	z_handoff_mutex_forget(CONTAINER_OF(timeout, struct k_thread, base.timeout));
	settle();
	sched_unlock_state();
	z_thread_timeout(timeout);
	sched_lock_state();
	sched_leave(key);
}

void z_handoff_mutex_wait(struct mutex_wait *wait, struct k_mutex *mutex, k_timeout_t timeout)
{
	struct k_thread *thread = _current;

	sched_lock_state();
	*wait = (struct mutex_wait){.next = waiters, .mutex = mutex};
	thread->base.swap_data = wait;
	waiters = thread;
	if (z_handoff_server_count != 0) {
		tell_servers(thread, true);
		(void)z_handoff_on_settle();
	}
	sched_unlock_state();
	if (!K_TIMEOUT_EQ(timeout, K_FOREVER)) {
		z_add_timeout(&thread->base.timeout, time_out, timeout);
	}
}

void z_handoff_mutex_wait_end(void)
{
	sched_key_t key = sched_enter();

	z_handoff_mutex_forget(_current);
	sched_leave(key);
}

#ifndef HANDOFF_ZEPHYR_HELD_MUTEXES
/* A server may detach before it unlocks, so what the mutex saves must be its base priority. */
int z_handoff_mutex_locked(struct k_mutex *mutex)
{
	int base = z_handoff_on_base_get(mutex->owner, INT_MAX);

	if (base != INT_MAX && mutex->lock_count == 1) {
		mutex->HANDOFF_ZEPHYR_SAVED_PRIORITY = base;
	}
	return 0;
}
#endif

void z_handoff_mutex_passed(struct k_mutex *mutex)
{
	sched_lock_state();
	z_handoff_on_mutex_waiters(_current);
	z_handoff_on_mutex_waiters(mutex->owner);
	settle();
	sched_unlock_state();
}
