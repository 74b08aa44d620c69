/* SPDX-License-Identifier: Apache-2.0 */

/* A timeout for the IPC's look at the boot. The IPC's own timer would cost more ROM. */

#include <sched_if.h>
#include <timeout_q.h>

static void check(struct _timeout *timeout)
{
	sched_key_t key = sched_enter();

	ARG_UNUSED(timeout);
	z_handoff_on_boot_check();
	z_handoff_leave_steps(key);
}

void z_handoff_boot_check_after(k_timeout_t delay)
{
	static struct _timeout timeout;

	z_add_timeout(&timeout, check, delay);
}
