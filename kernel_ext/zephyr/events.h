/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The events: every call that goes from a layer to one that is built on it. Unless they say
 * otherwise they run under the lock, may come from an ISR, and never switch.
 */

#ifndef HANDOFF_EVENTS_H_
#define HANDOFF_EVENTS_H_

#include <stdbool.h>

struct k_mutex;
struct k_thread;
struct z_handoff_server;

/* Defined in kernel_ext/priority/. */

/* A server's base priority, or `otherwise` for any other thread. It needs no lock. */
int z_handoff_on_base_get(struct k_thread *thread, int otherwise);

/* Sets a server's base priority. Returns false for any other thread. */
bool z_handoff_on_base_set(struct k_thread *thread, int base);

/* The priority of a thread that is no server has changed. Returns whether a server's did too. */
bool z_handoff_on_priority_change(struct k_thread *thread);

/* A thread has begun to wait for a mutex or, with NULL, has stopped. */
void z_handoff_on_mutex_wait(struct k_thread *thread, struct k_mutex *mutex);

/* The waiters of a thread's mutexes have changed. z_handoff_on_settle() must follow. */
void z_handoff_on_mutex_waiters(struct k_thread *owner);

/* Gives every server the priority that it is due. Returns whether any changed. */
bool z_handoff_on_settle(void);

/* Defined in ipc_direct_switch/. A `wait` is what was passed to z_handoff_block(). */

/* Without the lock: the tick of z_handoff_timer_set() has come, or has been moved just too late. */
void z_handoff_on_timer(void);

/* The delay of z_handoff_boot_check_after() has passed. This may leave backlog. */
void z_handoff_on_boot_check(void);

/* Without the lock, and with interrupts masked: this CPU is about to idle. */
void z_handoff_on_idle(void);

/*
 * A thread is ending, and its memory is still intact. This may come twice. It may come from inside
 * Zephyr's scheduler, so whatever would call that is left as backlog.
 */
void z_handoff_on_death(struct k_thread *thread);

/* Whether there is backlog, and one step of it, which wakes at most one thread. */
bool z_handoff_on_backlog_query(void);
void z_handoff_on_backlog_step(void);

/* The higher of `priority` and what a server object inherits from clients that are not stale. */
int z_handoff_on_clients(struct z_handoff_server *server, int priority);

/* Called for a server that a thread waits for, with the priority that it passes to that server. */
typedef void z_handoff_visit_t(struct z_handoff_server *server, int priority);

/* Marks a wait as stale, and visits the servers that it waits for. */
void z_handoff_on_stale_wait(void *wait, int priority, z_handoff_visit_t *visit);

/* The waiting thread has its final priority, which may be a new one. */
void z_handoff_on_settled_wait(void *wait, bool changed);

#endif /* HANDOFF_EVENTS_H_ */
