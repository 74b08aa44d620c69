/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Ends a request that would hang the boot. A thread that an earlier init function has created may
 * be on its way to attach, so the request gets some time. The boot may also come to wait for a
 * client that was queued before, or for its mutex, so this looks again until the boot is over.
 */

#include <zephyr/init.h>

#include "state.h"

#define STEP_MS MIN(CONFIG_SYNC_IPC_BOOT_WAIT_MS, 50)

/* Waits can form a cycle, so a walk along them needs an end. */
#define MAX_CHAIN 32

static struct {
	enum {
		BOOT_UNWATCHED,
		BOOT_WATCHED,
		BOOT_OVER
	} phase;
	/* What held up the boot at the last look, and since when. Only compared. */
	const struct z_sync_ipc_wait *wait;
	uint32_t since_tick;
} boot;

/* The request without a server that the boot waits for, with no timeout on the way, or NULL. */
static struct z_sync_ipc_wait *dead_end(void)
{
	struct k_thread *thread = sched_boot_thread();

	for (int depth = 0; thread != NULL && depth < MAX_CHAIN; depth++) {
		struct z_sync_ipc_wait *wait = sched_wait_of(thread);

		if (wait == NULL) {
			thread = z_handoff_mutex_blocker(thread);
		} else if (wait->terms != NULL && !K_TIMEOUT_EQ(wait->terms->timeout, K_FOREVER)) {
			return NULL;
		} else if (ipc_is_queued(wait) && ipc_request_of(wait)->ep->servers == NULL) {
			return z_sync_ipc_is_restarting(ipc_request_of(wait)->ep) ? NULL : wait;
		} else {
			thread = z_sync_ipc_awaited_thread(wait);
		}
	}
	return NULL;
}

void z_sync_ipc_watch_boot(const struct z_sync_ipc_wait *wait)
{
	/* A thread's next request lies where its last did. */
	if (wait == boot.wait) {
		boot.wait = NULL;
	}
	if (boot.phase == BOOT_UNWATCHED) {
		boot.phase = BOOT_WATCHED;
		z_handoff_boot_check_after(K_MSEC(STEP_MS));
	}
}

void z_handoff_on_boot_check(void)
{
	uint32_t now = sys_clock_tick_get_32();
	struct z_sync_ipc_wait *wait;

	if (boot.phase == BOOT_OVER) {
		return;
	}
	z_handoff_boot_check_after(K_MSEC(STEP_MS));
	wait = dead_end();
	if (wait != boot.wait) {
		boot.wait = wait;
		boot.since_tick = now;
	} else if (wait != NULL &&
		   now - boot.since_tick >= k_ms_to_ticks_ceil32(CONFIG_SYNC_IPC_BOOT_WAIT_MS)) {
		z_sync_ipc_complete(wait, -EDEADLK, NULL);
	}
}

static int end_boot(void)
{
	sched_key_t key = sched_enter();

	boot.phase = BOOT_OVER;
	sched_leave(key);
	return 0;
}

SYS_INIT(end_boot, APPLICATION, SCHED_LAST_INIT_PRIORITY);
