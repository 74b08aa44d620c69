/* SPDX-License-Identifier: Apache-2.0 */

/* The lazy timer, seen from the timer driver. */

#include "threads.h"

#include <zephyr/drivers/timer/system_timer.h>

#ifdef CONFIG_SCHED_LAZY_TIMER

static volatile int settings;
static volatile uint32_t shortest_setting;
static K_TIMER_DEFINE(timer, NULL, NULL);

void __real_sys_clock_set_timeout(int32_t ticks, bool idle);

void __wrap_sys_clock_set_timeout(int32_t ticks, bool idle)
{
	settings++;
	shortest_setting = MIN(shortest_setting, (uint32_t)ticks);
	__real_sys_clock_set_timeout(ticks, idle);
}

ZTEST_SUITE(lazy_timer, NULL, NULL, NULL, tidy, NULL);

/* Leaves the hardware set for a tick on which nothing is due. */
static void cancel_a_timeout(void)
{
	k_timer_start(&timer, K_TICKS(5), K_NO_WAIT);
	k_timer_stop(&timer);
}

ZTEST(lazy_timer, test_cancelled_timeouts_set_the_hardware_once)
{
	fresh_tick();
	settings = 0;
	for (int i = 0; i < 10; i++) {
		cancel_a_timeout();
	}
	/* With several CPUs a tick may pass, and the next timeout then needs room. */
	zassert_between_inclusive(settings, 1, IS_ENABLED(CONFIG_SMP) ? 2 : 1);
}

static volatile int64_t fired;

static void note_tick(struct k_timer *expired)
{
	fired = k_uptime_ticks();
}

/* Zephyr's own reading of the tick is the yardstick, since releases round in different ways. */
static void expect_on_its_tick(int ticks, bool idles)
{
	static K_TIMER_DEFINE(later, note_tick, NULL);

	fresh_tick();
	cancel_a_timeout();
	fired = 0;
	k_timer_start(&later, K_TICKS(ticks), K_NO_WAIT);

	int64_t due = k_timer_expires_ticks(&later);

	if (idles) {
		k_timer_status_sync(&later);
	}
	while (fired == 0 && k_uptime_ticks() < due + 100) {
		k_busy_wait(20);
	}
	zassert_equal(fired, due);
	/* With several CPUs, the emulator's clock is the host's. */
	zassert_true(IS_ENABLED(CONFIG_SMP) || k_uptime_ticks() == due, "%d ticks came late",
		     ticks);
}

ZTEST(lazy_timer, test_a_timeout_ends_on_its_tick_around_a_cancelled_one)
{
	for (int ticks = 2; ticks < 10; ticks++) {
		expect_on_its_tick(ticks, false);
		expect_on_its_tick(ticks, true);
	}
}

/* Drivers have a minimum delay, so a setting for the very next tick can come late. */
ZTEST(lazy_timer, test_no_interrupt_in_vain_comes_just_before_a_timeout)
{
	Z_TEST_SKIP_IFDEF(CONFIG_SMP);

	static K_TIMER_DEFINE(next, note_tick, NULL);

	fresh_tick();
	fired = 0;
	shortest_setting = UINT32_MAX;
	k_timer_start(&timer, K_TICKS(12), K_NO_WAIT);
	k_timer_start(&next, K_TICKS(13), K_NO_WAIT);
	k_timer_stop(&timer);

	int64_t due = k_timer_expires_ticks(&next);

	while (fired == 0 && k_uptime_ticks() < due + 100) {
		k_busy_wait(20);
	}
	zassert_equal(fired, due);
	zassert_true(shortest_setting > 1);
}

/* Every interrupt ends with one setting, so they are counted too. */
ZTEST(lazy_timer, test_an_idle_cpu_is_not_woken_for_a_cancelled_timeout)
{
	Z_TEST_SKIP_IFDEF(CONFIG_SMP);

	static K_TIMER_DEFINE(end, NULL, NULL);
	int64_t now = fresh_tick();

	cancel_a_timeout();
	k_timer_start(&end, K_TICKS(20), K_NO_WAIT);
	settings = 0;
	k_timer_status_sync(&end);
	/* One on the way to idle, and one after the only interrupt. */
	zassert_equal(settings, 2);
	zassert_true(k_uptime_ticks() >= now + 20);
}

ZTEST(lazy_timer, test_a_thread_that_idles_is_not_woken_for_a_cancelled_timeout)
{
	Z_TEST_SKIP_IFDEF(CONFIG_SMP);

	static K_TIMER_DEFINE(end, NULL, NULL);

	fresh_tick();
	cancel_a_timeout();
	k_timer_start(&end, K_TICKS(20), K_NO_WAIT);
	k_cpu_idle();
	zassert_equal(k_timer_status_get(&end), 1);

	/* This one may return for an event that is no interrupt. */
	cancel_a_timeout();
	k_timer_start(&end, K_TICKS(20), K_NO_WAIT);
	settings = 0;
	k_cpu_atomic_idle(irq_lock());
	zassert_equal(settings, 1 + k_timer_status_get(&end));
	zassert_true(settings == 2 || k_timer_remaining_ticks(&end) > 15);
	k_timer_stop(&end);
}

#ifdef CONFIG_USERSPACE
static void idle_once(void *p1, void *p2, void *p3)
{
	k_cpu_idle();
	k_sem_give(p1);
}

ZTEST(lazy_timer, test_a_user_thread_may_idle)
{
	static K_THREAD_STACK_DEFINE(stack, 1024);
	static struct k_thread thread;
	static K_SEM_DEFINE(returned, 0, 1);

	k_thread_create(&thread, stack, K_THREAD_STACK_SIZEOF(stack), idle_once, &returned, NULL,
			NULL, 1, K_USER, K_FOREVER);
	k_object_access_grant(&returned, &thread);
	k_thread_start(&thread);
	k_timer_start(&timer, K_TICKS(2), K_NO_WAIT);
	zassert_ok(k_sem_take(&returned, K_TICKS(20)));
	zassert_ok(k_thread_join(&thread, K_FOREVER));
}
#endif

#endif
