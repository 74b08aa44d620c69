/* SPDX-License-Identifier: Apache-2.0 */

/*
 * With -icount, QEMU runs one CPU at a time, and changes over when a timer is due. So an alarm for
 * an idle CPU stops the other on an exact instruction, even inside a lock.
 */

#include "other_cpu.h"

#include <zephyr/drivers/interrupt_controller/riscv_plic.h>
#include <zephyr/kernel.h>

#define MTIME    (*(volatile uint64_t *)0x200bff8)
#define MTIMECMP ((volatile uint64_t *)0x2004000)

/* About three hundred instructions. */
#define TURN 800

static volatile bool parked;

/* The timer's interrupt is off. Its deadline only lets the CPU that holds a lock go on. */
void arch_spin_relax(void)
{
	if (parked && MTIMECMP[0] - MTIME > TURN) {
		MTIMECMP[0] = MTIME + TURN;
	}
}

static void park(void *irq, void *timer_irq, void *unused)
{
	irq_disable((uintptr_t)timer_irq);
	(void)riscv_plic_irq_set_affinity((uintptr_t)irq, BIT(arch_curr_cpu()->id));
	parked = true;
	for (;;) {
		k_cpu_idle();
	}
}

void other_cpu_dedicate(uintptr_t irq, uintptr_t timer_irq)
{
	static K_KERNEL_STACK_DEFINE(stack, 1024);
	static struct k_thread thread;

	k_thread_create(&thread, stack, K_KERNEL_STACK_SIZEOF(stack), park, (void *)irq,
			(void *)timer_irq, NULL, K_HIGHEST_THREAD_PRIO, 0, K_NO_WAIT);
	while (!parked) {
	}
}
