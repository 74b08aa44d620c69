/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Compiled ahead of Zephyr's files that create and end threads, and that get and set a priority.
 * Releases move those functions between files, so each has a section that redirects.cmake selects.
 */

#ifndef HANDOFF_IN_THREADS_H_
#define HANDOFF_IN_THREADS_H_

#include <zephyr/kernel.h>
#include <ksched.h>

#include "events.h"
#include "hooks.h"

__weak __typeof__(z_handoff_on_base_get) z_handoff_on_base_get;

/* So that a user thread gains nothing by what it has inherited. */
static ALWAYS_INLINE int hook_at_most_base(struct k_thread *thread, int priority)
{
	int base =
		z_handoff_on_base_get != NULL ? z_handoff_on_base_get(thread, priority) : priority;

	return MAX(priority, base);
}

#ifdef HANDOFF_HOOKS_ABORT
__weak __typeof__(z_handoff_abort) z_handoff_abort;

void z_thread_abort(struct k_thread *thread)
{
	(z_handoff_abort != NULL ? z_handoff_abort : z_handoff_zephyr_abort)(thread);
}

#define z_thread_abort(...)                                                                        \
	HOOK_NAME(z_handoff_zephyr_abort, z_thread_abort, __VA_ARGS__, _)(__VA_ARGS__)
#endif

/* Zephyr's asserts that the thread is still dead, but a service may have restarted by then. */
#ifdef HANDOFF_HOOKS_ABORT_ENTRY
static __unused void zephyr_abort_entry(k_tid_t thread);

void z_impl_k_thread_abort(k_tid_t thread)
{
	SYS_PORT_TRACING_OBJ_FUNC_ENTER(k_thread, abort, thread);
	z_thread_abort(thread);
	SYS_PORT_TRACING_OBJ_FUNC_EXIT(k_thread, abort, thread);
}

#define z_impl_k_thread_abort(...)                                                                 \
	HOOK_NAME(zephyr_abort_entry, z_impl_k_thread_abort, __VA_ARGS__, _)(__VA_ARGS__)
#endif

/* The abort hook is switched on for this file alone, so the application can still have its own. */
#ifdef HANDOFF_HOOKS_DEATH
__weak __typeof__(z_handoff_abort_hook) z_handoff_abort_hook;
void thread_abort_hook(struct k_thread *thread);

static ALWAYS_INLINE void hook_death(struct k_thread *thread)
{
	if (z_handoff_abort_hook != NULL) {
		z_handoff_abort_hook(thread);
	}
	IF_ENABLED(CONFIG_THREAD_ABORT_HOOK, (thread_abort_hook(thread);))
}

#undef CONFIG_THREAD_ABORT_HOOK
#define CONFIG_THREAD_ABORT_HOOK 1
#define thread_abort_hook        hook_death
#endif

#ifdef HANDOFF_HOOKS_GET
static ALWAYS_INLINE int zephyr_priority_get(k_tid_t thread);

int z_impl_k_thread_priority_get(k_tid_t thread)
{
	int priority = zephyr_priority_get(thread);

	return z_handoff_on_base_get != NULL ? z_handoff_on_base_get(thread, priority) : priority;
}

#define z_impl_k_thread_priority_get(...)                                                          \
	HOOK_NAME(zephyr_priority_get, z_impl_k_thread_priority_get, __VA_ARGS__, _)(__VA_ARGS__)
#endif

#ifdef HANDOFF_HOOKS_SET
__weak __typeof__(z_handoff_priority_set) z_handoff_priority_set;

void z_impl_k_thread_priority_set(k_tid_t thread, int priority)
{
	(z_handoff_priority_set != NULL ? z_handoff_priority_set
					: z_handoff_zephyr_priority_set)(thread, priority);
}

/* The system call has compared it with the running priority, which may be an inherited one. */
static ALWAYS_INLINE void hook_user_priority_set(k_tid_t thread, int priority)
{
	z_impl_k_thread_priority_set(thread, IS_ENABLED(CONFIG_USERSPACE_THREAD_MAY_RAISE_PRIORITY)
						     ? priority
						     : hook_at_most_base(thread, priority));
}

#define z_impl_k_thread_priority_set(...)                                                          \
	HOOK_NAME(z_handoff_zephyr_priority_set, hook_user_priority_set, __VA_ARGS__, _)           \
	(__VA_ARGS__)
#endif

#ifdef HANDOFF_HOOKS_CREATE
/* The check of k_thread_create()'s system call, which also goes by the running priority. */
static ALWAYS_INLINE bool hook_may_create_at(int *priority, int running)
{
	bool allowed = *priority >= running;

	*priority = hook_at_most_base(_current, *priority);
	return allowed;
}

#define z_is_prio_lower_or_equal(priority, running) hook_may_create_at(&(priority), running)
#endif

#endif /* HANDOFF_IN_THREADS_H_ */
