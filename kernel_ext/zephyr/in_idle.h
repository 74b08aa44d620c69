/* SPDX-License-Identifier: Apache-2.0 */

/* Compiled ahead of Zephyr's kernel/idle.c. It adds a step to the way to idle. */

#include <zephyr/kernel.h>
#include <timeout_q.h>

__weak void z_handoff_on_idle(void);
void z_handoff_timer_idle(void);
/* Cuts a sleep short at the end of another CPU's slice, which Zephyr has among its timeouts. */
uint32_t z_handoff_timer_limit_sleep(uint32_t ticks);

/* Interrupts are masked, and no lock is held. */
static ALWAYS_INLINE void idle_begin(void)
{
	if (IS_ENABLED(CONFIG_SYNC_IPC) && z_handoff_on_idle != NULL) {
		z_handoff_on_idle();
	}
	if (IS_ENABLED(CONFIG_SCHED_LAZY_TIMER)) {
		z_handoff_timer_idle();
	}
}

/*
 * Any thread may idle the CPU. Those calls are inline, so the linker leads them here, unless the
 * application wraps the same functions.
 */
void __real_arch_cpu_idle(void);
void __real_arch_cpu_atomic_idle(unsigned int key);

static ALWAYS_INLINE void thread_idle_begin(void)
{
	if (k_is_user_context()) {
		return;
	}

	unsigned int key = arch_irq_lock();

	/* The idle thread comes here from a power state, whose manager has set the timer. */
	if (!IS_ENABLED(CONFIG_PM) || _current != _current_cpu->idle_thread) {
		idle_begin();
	}
	arch_irq_unlock(key);
}

static void thread_idle(void)
{
	thread_idle_begin();
	__real_arch_cpu_idle();
}

__weak __attribute__((alias("thread_idle"))) void __wrap_arch_cpu_idle(void);

__weak __used void __wrap_arch_cpu_atomic_idle(unsigned int key)
{
	thread_idle_begin();
	__real_arch_cpu_atomic_idle(key);
}

/* The idle loop has taken the step already. */
#define CPU_IDLE (__wrap_arch_cpu_idle == thread_idle ? __real_arch_cpu_idle : __wrap_arch_cpu_idle)

/* The first thing that it does once it has masked interrupts. */
#if defined(CONFIG_PM) && defined(CONFIG_SMP) && defined(CONFIG_SCHED_LAZY_TIMESLICE)
#define z_get_next_timeout_expiry()                                                                \
	(idle_begin(), z_handoff_timer_limit_sleep(z_get_next_timeout_expiry()))
#elif defined(CONFIG_PM)
#define z_get_next_timeout_expiry() (idle_begin(), z_get_next_timeout_expiry())
#endif
#define k_cpu_idle() (IS_ENABLED(CONFIG_PM) ? (void)0 : idle_begin(), CPU_IDLE())
