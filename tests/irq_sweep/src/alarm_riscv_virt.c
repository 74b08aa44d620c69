/* SPDX-License-Identifier: Apache-2.0 */

/* The Goldfish real-time clock of QEMU's virt machine, which counts nanoseconds. */

#include "alarm.h"
#include "other_cpu.h"

#include <zephyr/irq_multilevel.h>
#include <zephyr/irq_offload.h>
#include <zephyr/kernel.h>

struct goldfish_rtc {
	/* Reading the low half latches the high one. */
	uint32_t time_low;
	uint32_t time_high;
	/* Writing the low half starts the alarm. */
	uint32_t alarm_low;
	uint32_t alarm_high;
	uint32_t irq_enabled;
	uint32_t clear_alarm;
	uint32_t alarm_status;
	uint32_t clear_interrupt;
};

#define RTC     ((volatile struct goldfish_rtc *)0x101000)
#define RTC_IRQ (IRQ_TO_L2(11) | RISCV_IRQ_MEXT)

#define MACHINE_TIMER_IRQ 7

static void (*on_alarm)(struct landing);
static uint32_t set_at;

static void alarm_isr(const void *unused)
{
	uint32_t ns = RTC->time_low - set_at;

	RTC->clear_interrupt = 1;
	on_alarm((struct landing){.time = ns / NS_PER_INSTRUCTION, .pc = csr_read(mepc)});
}

void alarm_run_below(void (*handler)(const void *))
{
	irq_offload(handler, NULL);
}

void alarm_init(void (*handler)(struct landing))
{
	on_alarm = handler;
	IF_ENABLED(CONFIG_SMP, (other_cpu_dedicate(RTC_IRQ, MACHINE_TIMER_IRQ);))
	irq_disable(MACHINE_TIMER_IRQ);
	IRQ_CONNECT(RTC_IRQ, 1, alarm_isr, NULL, 0);
	irq_enable(RTC_IRQ);
	RTC->irq_enabled = 1;
}

void alarm_set(uint32_t instructions)
{
	set_at = RTC->time_low;

	uint64_t due =
		((uint64_t)RTC->time_high << 32 | set_at) + instructions * NS_PER_INSTRUCTION;

	RTC->alarm_high = due >> 32;
	RTC->alarm_low = due;
}
