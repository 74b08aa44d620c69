/* SPDX-License-Identifier: Apache-2.0 */

/* Requests during the boot, to endpoints that have no server. */

#include "peer.h"

#include <zephyr/version.h>

#define PATIENCE K_MSEC(5 * CONFIG_SYNC_IPC_BOOT_WAIT_MS)

static SYNC_IPC_ENDPOINT_DEFINE(unserved);
static SYNC_IPC_ENDPOINT_DEFINE(relay);
static K_MUTEX_DEFINE(mutex);
static K_THREAD_STACK_DEFINE(stack, ACTOR_STACK_SIZE);
static struct k_thread thread;

static int helper_result;
static struct {
	int directly;
	int with_a_timeout;
	int with_slow_servers;
	int behind_an_earlier_request;
	int through_a_mutex;
	int through_a_mutex_with_a_timeout;
	int not_waited_for;
} got;

static int send(struct sync_ipc_endpoint *ep, k_timeout_t timeout)
{
	return sync_ipc_send(ep, &(struct sync_ipc_msg){0}, timeout);
}

static void serve_once(void *ep, void *first_ask, void *p3)
{
	static struct sync_ipc_server object;
	struct sync_ipc_msg msg = {0};

	(void)sync_ipc_attach(&object, ep);
	if (first_ask != NULL) {
		helper_result = send(first_ask, K_FOREVER);
	}
	(void)sync_ipc_recv(&object, &msg, K_FOREVER);
}

static void send_under_mutex(void *p1, void *p2, void *p3)
{
	k_mutex_lock(&mutex, K_FOREVER);
	helper_result = send(&unserved, K_FOREVER);
	k_mutex_unlock(&mutex);
}

static void start_helper(k_thread_entry_t entry, void *p1, void *p2, k_timeout_t delay)
{
	helper_result = BLOCKED;
	k_thread_create(&thread, stack, ACTOR_STACK_SIZE, entry, p1, p2, NULL, LOW, 0, delay);
}

static int ask_early(void)
{
	got.directly = send(&unserved, K_FOREVER);
	got.with_a_timeout = send(&unserved, PATIENCE);

	/* Together these take longer than one may. */
	for (int i = 0; i < 8 && got.with_slow_servers == 0; i++) {
		start_helper(serve_once, &unserved, NULL, K_MSEC(CONFIG_SYNC_IPC_BOOT_WAIT_MS / 2));
		got.with_slow_servers = send(&unserved, K_FOREVER);
		k_thread_abort(&thread);
	}

	start_helper(serve_once, &relay, &unserved, K_NO_WAIT);
	k_sleep(PATIENCE);
	got.not_waited_for = helper_result;
	(void)send(&relay, K_FOREVER);
	got.behind_an_earlier_request = helper_result;
	k_thread_join(&thread, K_FOREVER);

	start_helper(send_under_mutex, NULL, NULL, K_NO_WAIT);
	k_sleep(PATIENCE);
	(void)k_mutex_lock(&mutex, PATIENCE);
	got.through_a_mutex_with_a_timeout = helper_result;
	k_mutex_lock(&mutex, K_FOREVER);
	got.through_a_mutex = helper_result;
	k_mutex_unlock(&mutex);
	return k_thread_join(&thread, K_FOREVER);
}

/* The last number that the release has. */
#if KERNEL_VERSION_NUMBER >= 0x040200
SYS_INIT(ask_early, APPLICATION, 999);
#else
SYS_INIT(ask_early, APPLICATION, 99);
#endif

ZTEST_SUITE(boot, NULL, NULL, NULL, NULL, NULL);

ZTEST(boot, test_a_request_that_would_hang_the_boot_fails)
{
	expect(got.directly, -EDEADLK);
	expect(got.behind_an_earlier_request, -EDEADLK);
	expect(got.through_a_mutex, -EDEADLK);
}

ZTEST(boot, test_every_other_request_keeps_its_own_end)
{
	expect(got.with_a_timeout, -EAGAIN);
	expect(got.with_slow_servers, 0);
	expect(got.not_waited_for, BLOCKED);
	expect(got.through_a_mutex_with_a_timeout, BLOCKED);
}
