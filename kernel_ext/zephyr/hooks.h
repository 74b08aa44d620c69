/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What the forced headers add to Zephyr's mutexes, priorities and aborts, on both back ends.
 *
 * Those headers reach these functions by weak references, which pull nothing out of the kernel's
 * archive. So in firmware that never calls the IPC they are NULL, and Zephyr's code runs alone.
 */

#ifndef HANDOFF_HOOKS_H_
#define HANDOFF_HOOKS_H_

#include <zephyr/kernel.h>

/*
 * Picks one name where Zephyr defines a function, whose first parameter begins with a type, and
 * another where the same file calls it. A plain macro would rename both.
 */
#define HOOK_NAME(defined, called, first, ...)                                                     \
	HOOK_APPLY(HOOK_CAST first, HOOK_CALLED, _, HOOK_BY_TYPE, _)(defined, called, first)
#define HOOK_CALLED(defined, called, first)  called
#define HOOK_BY_TYPE(defined, called, first) HOOK_APPLY(HOOK_TYPE_##first, defined, _, called, _)
#define HOOK_CAST(...)                       _, _,
#define HOOK_APPLY(...)                      HOOK_FOURTH(__VA_ARGS__)
#define HOOK_FOURTH(a, b, c, name, ...)      name
#define HOOK_TYPE_struct                     _, _,
#define HOOK_TYPE_k_tid_t                    _, _,

/* Zephyr's own functions, under these names. */
void z_handoff_zephyr_abort(struct k_thread *thread);
void z_handoff_zephyr_priority_set(k_tid_t thread, int priority);

/* steps.c */
void z_handoff_abort(struct k_thread *thread);
void z_handoff_abort_hook(struct k_thread *thread);

/* priorities.c */
void z_handoff_priority_set(k_tid_t thread, int priority);

/* mutexes.c. A waiter's swap_data points to its record, which is on its stack. */
struct mutex_wait {
	struct k_thread *next;
	struct k_mutex *mutex;
};

/* With the mutex's lock. */
void z_handoff_mutex_wait(struct mutex_wait *wait, struct k_mutex *mutex, k_timeout_t timeout);
void z_handoff_mutex_passed(struct k_mutex *mutex);
bool z_handoff_mutex_priority_set(struct k_thread *owner, int priority);

/* Without it. The first returns 0. */
int z_handoff_mutex_locked(struct k_mutex *mutex);
void z_handoff_mutex_wait_end(void);

/* With the inner lock. */
void z_handoff_mutex_forget(struct k_thread *waiter);
bool z_handoff_has_mutex_waiter(struct k_thread *owner);

#endif /* HANDOFF_HOOKS_H_ */
