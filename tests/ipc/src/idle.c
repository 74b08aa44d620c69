/* SPDX-License-Identifier: Apache-2.0 */

/* The idle thread cannot wait, and must find no timer that a k_msgq would not have left. */

#include "peer.h"

int32_t z_get_next_timeout_expiry(void);

ZTEST_SUITE(idle, NULL, NULL, NULL, NULL, NULL);

/* Idles once, and says how far away the next timeout is then. */
static uint32_t horizon(void)
{
	k_sleep(K_TICKS(5));
	return z_get_next_timeout_expiry();
}

VARIED_TEST(idle, test_answered_call_leaves_no_timer)
{
	struct actor *s = server('s', &ep_a);
	uint32_t long_wait = periods(50).ticks;

	expect(answer(s, deliver(client('c'), s, 1, periods(1)), 2), 0);
	zassert_true(horizon() > long_wait);

	struct actor *patient = client('p');

	do_call(patient, &ep_b, 1, periods(50));
	abort_actor(s);
	do_call(client('d'), &ep_c, 1, periods(1));
	expect(sync_ipc_close(&ep_c), 0);
	zassert_between_inclusive(horizon(), long_wait - 20, long_wait);
	pass_periods(50);
	expect(result(patient), -EAGAIN);
}

static K_TIMER_DEFINE(timer, NULL, NULL);

static bool idles_until_the_timer(void)
{
	bool expired;

	k_timer_start(&timer, periods(2), K_NO_WAIT);
	k_cpu_idle();
	expired = k_timer_status_get(&timer) == 1;
	k_timer_stop(&timer);
	return expired;
}

ZTEST(idle, test_answered_call_does_not_wake_a_thread_that_idles)
{
	struct actor *s = server('s', &ep_a);

	/* Zephyr 3.7 wakes for a cancelled timeout of its own, and a ticking kernel always. */
	k_timer_start(&timer, periods(1), K_NO_WAIT);
	k_timer_stop(&timer);
	if (!idles_until_the_timer()) {
		ztest_test_skip();
	}
	expect(answer(s, deliver(client('c'), s, 1, periods(1)), 2), 0);
	zassert_true(idles_until_the_timer());
}

#ifdef CONFIG_TRACING_USER
static volatile bool armed;
static int results[4];

void sys_trace_idle_user(void)
{
	static struct sync_ipc_server object;
	struct sync_ipc_msg msg = {0};

	if (armed) {
		armed = false;
		results[0] = sync_ipc_call(&ep_a, &msg, K_NO_WAIT);
		results[1] = sync_ipc_call(&ep_a, &msg, K_FOREVER);
		results[2] = sync_ipc_send(&ep_a, &msg, K_MSEC(1));
		results[3] = sync_ipc_attach(&object, &ep_a);
	}
}

ZTEST(idle, test_idle_thread_is_refused)
{
	struct actor *s = server_at('s', LOW, &ep_a);

	do_recv(s, K_FOREVER);
	armed = true;
	k_sleep(K_TICKS(5));
	ARRAY_FOR_EACH(results, i) {
		expect(results[i], -EINVAL);
	}
	expect(result(s), BLOCKED);
}
#endif
