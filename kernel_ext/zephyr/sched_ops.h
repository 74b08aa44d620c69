/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The scheduler interface: block, wake and swap, with a hint. This is the part that both back ends
 * share. Include <sched_if.h>, which adds the lock.
 *
 * An operation runs between sched_enter() and one of sched_leave() and z_handoff_swap(). Unless
 * they say otherwise, the functions here need that lock. They change thread state but never
 * switch: only z_handoff_swap() does.
 *
 * On SMP the lock has two parts. The outer, z_handoff_lock, is held throughout an operation, and
 * k_mutex uses it too. The inner guards the state, and is all that the abort hook can take.
 * sched_unlock_state() releases it for a call into Zephyr's scheduler.
 */

#ifndef HANDOFF_SCHED_OPS_H_
#define HANDOFF_SCHED_OPS_H_

#include <zephyr/kernel.h>
#include <ksched.h>

#include "events.h"

/*
 * The highest priority that a client passes on. A meta-IRQ one would preempt cooperative threads.
 */
#define SCHED_INHERIT_LIMIT (K_HIGHEST_THREAD_PRIO + CONFIG_NUM_METAIRQ_PRIORITIES)

/* The highest that a mutex's waiter passes on. */
#define SCHED_MUTEX_LIMIT CONFIG_PRIORITY_CEILING

/* Bytes of stack that the deepest operation needs. */
#define SCHED_STACK_NEED ((IS_ENABLED(CONFIG_NO_OPTIMIZATIONS) ? 192 : 96) * sizeof(void *))

/* Init priorities are sorted by length and then as text, so this comes behind every number. */
#ifdef HANDOFF_ZEPHYR_LONG_INIT_PRIORITIES
#define SCHED_LAST_INIT_PRIORITY zzz
#else
#define SCHED_LAST_INIT_PRIORITY zz
#endif

typedef k_spinlock_key_t sched_key_t;

extern struct k_spinlock z_handoff_lock;

/* How many threads are servers. While none is, k_mutex has nothing to look up. */
extern unsigned int z_handoff_server_count;

/* What an operation tells z_handoff_swap(). */
struct sched_hint {
	/* NULL, or a thread after z_handoff_unblock(), for z_handoff_swap() to run or to queue. */
	struct k_thread *partner;
	/* The caller's priority when the operation began. */
	int caller_priority;
	/* The caller stays ready, but offers its turn to a partner of its own priority. */
	bool lend;
};

/* Whether holding the lock is more than having interrupts masked. */
#define SCHED_LOCK_IS_REAL (IS_ENABLED(CONFIG_SMP) || IS_ENABLED(CONFIG_SPIN_VALIDATE))

/* Release the lock while interrupts stay masked, and take it again. */
#define sched_release() (SCHED_LOCK_IS_REAL ? sched_leave((sched_key_t){arch_irq_lock()}) : (void)0)
#define sched_reenter(irq_key)                                                                     \
	(SCHED_LOCK_IS_REAL ? (void)sched_enter() : (void)0, (sched_key_t){irq_key})

static ALWAYS_INLINE struct k_thread *sched_current(void)
{
	return _current;
}

/* The thread that runs the init levels from POST_KERNEL on, and then main(). */
static ALWAYS_INLINE struct k_thread *sched_boot_thread(void)
{
	extern struct k_thread z_main_thread;

	return &z_main_thread;
}

static ALWAYS_INLINE bool sched_in_isr(void)
{
	return arch_is_in_isr();
}

static ALWAYS_INLINE int sched_priority(const struct k_thread *thread)
{
	return thread->base.prio;
}

static ALWAYS_INLINE bool sched_is_dead(const struct k_thread *thread)
{
	return (thread->base.thread_state & _THREAD_DEAD) != 0;
}

static ALWAYS_INLINE bool sched_is_preemptible_at(const struct k_thread *thread, int priority)
{
	return priority >= 0 && thread->base.sched_locked == 0;
}

/* No other thread can have this priority. */
static ALWAYS_INLINE bool sched_is_idle(const struct k_thread *thread)
{
	return sched_priority(thread) == K_IDLE_PRIO;
}

/* Not in an ISR, in the idle thread or before the kernel has started. */
static ALWAYS_INLINE bool sched_can_wait(void)
{
	return !sched_in_isr() && !k_is_pre_kernel() && !sched_is_idle(sched_current());
}

/*
 * Zephyr resumes a cooperative thread first once a meta-IRQ thread has preempted it. This ends that
 * claim, for a thread that blocks, or that was cooperative only by Handoff's doing.
 */
static ALWAYS_INLINE void sched_end_claim(struct k_thread *thread)
{
#if CONFIG_NUM_METAIRQ_PRIORITIES > 0 && CONFIG_NUM_COOP_PRIORITIES > CONFIG_NUM_METAIRQ_PRIORITIES
	if (_current_cpu->metairq_preempted == thread) {
		_current_cpu->metairq_preempted = NULL;
	}
#endif
}

/* Of two threads of one priority. Deadlines are cycle counts, which wrap. */
static ALWAYS_INLINE bool sched_has_earlier_deadline(const struct k_thread *thread,
						     const struct k_thread *other)
{
	return COND_CODE_1(
		CONFIG_SCHED_DEADLINE,
		((int32_t)((uint32_t)other->base.prio_deadline - thread->base.prio_deadline) > 0),
		(false));
}

/*
 * Whether the stack guard could end an operation that begins with the calling function. An
 * essential thread, such as the idle one, takes its chance: its end would be the system's.
 */
static ALWAYS_INLINE bool sched_stack_is_short(const struct k_thread *caller)
{
#if defined(CONFIG_HW_STACK_PROTECTION) && defined(CONFIG_THREAD_STACK_INFO)
	return (uintptr_t)__builtin_dwarf_cfa() - caller->stack_info.start < SCHED_STACK_NEED &&
	       (caller->base.user_options & K_ESSENTIAL) == 0;
#else
	return false;
#endif
}

/* Ends the calling thread as an overflow would. Without the lock. It does not return. */
int z_handoff_overflow(void);

/* Early in the boot there is no current thread. */
static ALWAYS_INLINE bool sched_must_overflow(void)
{
	return IS_ENABLED(CONFIG_HW_STACK_PROTECTION) && _current != NULL &&
	       sched_stack_is_short(_current);
}

/* Comes before an operation takes the lock, so that no overflow leaves it half done. */
static ALWAYS_INLINE void sched_check_stack(void)
{
	if (sched_must_overflow()) {
		(void)z_handoff_overflow();
	}
}

/* Takes the calling thread off the CPU from the next z_handoff_swap() on. */
void z_handoff_block(void *wait);

/* Ends a thread's wait. It must then go to z_handoff_queue(), or be a hint's partner. */
void z_handoff_unblock(struct k_thread *thread);

/* Puts an unblocked thread behind its ready equals, unless it is suspended. */
void z_handoff_queue(struct k_thread *thread);

/* Chooses the next thread. With preempt_ok, even if the running one is cooperative. */
void z_handoff_pass(bool preempt_ok);

/* Ends an operation by running the right thread. Returns when the caller is that thread. */
void z_handoff_swap(sched_key_t key, const struct sched_hint *hint);

/* Lets interrupts in, between the steps of an operation whose caller has not blocked. */
sched_key_t z_handoff_breathe(sched_key_t key);

/* Begin and end an operation that may leave backlog. No other thread runs until that is done. */
sched_key_t z_handoff_enter_steps(void);
void z_handoff_leave_steps(sched_key_t key);

/* Has z_handoff_on_timer() called on a tick, at most 2^30 after `now`, and on no earlier one. */
void z_handoff_timer_set(uint64_t tick, uint64_t now);
void z_handoff_timer_stop(void);

/* Has z_handoff_on_boot_check() called once. No such call may be outstanding. */
void z_handoff_boot_check_after(k_timeout_t delay);

/* Changes the priority that a thread runs at. It goes behind its new equals, ready or waiting. */
void z_handoff_set_priority(struct k_thread *thread, int priority);

/* The threads that a series of changes to one priority has put last, ready and waiting. */
struct sched_series {
	struct k_thread *last[2];
};

/* z_handoff_set_priority() that does not pass the earlier threads of the series again. */
void z_handoff_set_priority_in(struct sched_series *series, struct k_thread *thread, int priority);

/* Raises a thread that is no server, as a new waiter for one of its mutexes would. */
void z_handoff_raise_owner(struct k_thread *owner, int priority);

/* The base priority of a thread that becomes a server, and of one that stops being one. */
int z_handoff_base_take(struct k_thread *thread);
void z_handoff_base_leave(struct k_thread *thread, int base);

/* The mutex that a thread waits for, or NULL. */
struct k_mutex *z_handoff_awaited_mutex(struct k_thread *thread);

/* The owner of the mutex that a thread waits for without a timeout, or NULL. */
struct k_thread *z_handoff_mutex_blocker(struct k_thread *thread);

/* Calls `visit` for each thread that waits for a mutex. */
void z_handoff_visit_mutex_waiters(void (*visit)(struct k_thread *waiter, struct k_thread *owner));

#endif /* HANDOFF_SCHED_OPS_H_ */
