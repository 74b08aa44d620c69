/* SPDX-License-Identifier: Apache-2.0 */

/* Backing off, deadlines, and what the user hears of a death. */

#include "peer.h"

#include <handoff/sync_ipc_service.h>

#define DEADLINE_MS    40
#define MAX_BACKOFF_MS 64
#define LONG_LIFE_MS   10000

#define PATIENT_METHODS(METHOD)                                                                    \
	METHOD(patient, nap, int, void, 0)                                                         \
	METHOD(patient, spin, void, void, 0)                                                       \
	METHOD(patient, oops, void, void, 0)

SYNC_IPC_SERVICE_DECLARE(patient, PATIENT_METHODS);

static struct sync_ipc_death latest;
static unsigned int deaths;
static ZTEST_BMEM volatile bool start_hangs;

static int patient_nap_handler(const struct sync_ipc_caller *caller, const int *ms)
{
	return k_msleep(*ms);
}

static int patient_spin_handler(const struct sync_ipc_caller *caller)
{
	for (;;) {
		k_busy_wait(100);
	}
	return 0;
}

static int patient_oops_handler(const struct sync_ipc_caller *caller)
{
	k_oops();
	return 0;
}

static void start(struct sync_ipc_server *server)
{
	if (start_hangs) {
		start_hangs = false;
		k_sleep(K_FOREVER);
	}
}

static void note(const struct sync_ipc_death *death)
{
	latest = *death;
	deaths++;
}

SYNC_IPC_SERVICE_DEFINE(patient, PATIENT_METHODS, ACTOR_STACK_SIZE, .priority = MID,
			.thread_options = IS_ENABLED(CONFIG_USERSPACE) ? K_USER : 0,
			.restarts = SYNC_IPC_ALWAYS, .start = start, .context = &latest,
			.deadline_ms = DEADLINE_MS, .max_backoff_ms = 1, .died = note);
SYNC_IPC_INSTANCE_DEFINE(cooperative, patient, ACTOR_STACK_SIZE, APPLICATION, 0,
			 .priority = COOP_LOW, .deadline_ms = DEADLINE_MS, .died = note);
SYNC_IPC_INSTANCE_DEFINE(relapsing, patient, ACTOR_STACK_SIZE, APPLICATION, 0, .priority = MID,
			 .restarts = SYNC_IPC_ALWAYS, .deadline_ms = LONG_LIFE_MS,
			 .max_backoff_ms = MAX_BACKOFF_MS, .died = note);

static void expect_death(enum sync_ipc_death_cause cause)
{
	expect(patient_nap(0, K_FOREVER).error, 0);
	expect(latest.service, &patient);
	expect(latest.context, &latest);
	expect(latest.cause, cause);
	expect(latest.last, false);
}

ZTEST_SUITE(recovery, NULL, NULL, NULL, NULL, NULL);

ZTEST(recovery, test_each_death_is_told_with_its_cause)
{
	unsigned int before = deaths;
	uint32_t restarts;

	allow_fault(&(struct actor){.thread = &patient_thread});
	expect(patient_oops(K_FOREVER).error, -EPIPE);
	expect_death(SYNC_IPC_DEATH_FAULT);
	expect(latest.fault, fault_reason());
	restarts = latest.restarts;

	k_thread_abort(&patient_thread);
	expect_death(SYNC_IPC_DEATH_ABORT);
	expect(latest.restarts, restarts + 1);
	expect(deaths, before + 2);
}

static int call_and_linger(struct actor *self, const struct step *step)
{
	int error = patient_nap(DEADLINE_MS / 2, K_FOREVER).error;

	k_busy_wait(10 * USEC_PER_MSEC);
	return error;
}

ZTEST(recovery, test_restart_may_come_before_the_aborter_goes_on)
{
	struct actor *c = spawn('c', HIGH);

	run(c, call_and_linger);
	k_thread_abort(&patient_thread);
	expect(finish(c), -EPIPE);
	expect_death(SYNC_IPC_DEATH_ABORT);
}

ZTEST(recovery, test_deadline_ends_a_handler_that_hangs)
{
	int64_t before = k_uptime_get();

	expect(patient_nap(10 * DEADLINE_MS, K_FOREVER).error, -EPIPE);
	zassert_between_inclusive(k_uptime_get() - before, DEADLINE_MS, 2 * DEADLINE_MS);
	expect_death(SYNC_IPC_DEATH_DEADLINE);
	expect(patient_spin(K_FOREVER).error, -EPIPE);
	expect_death(SYNC_IPC_DEATH_DEADLINE);
}

ZTEST(recovery, test_deadline_ends_a_start_that_hangs)
{
	start_hangs = true;
	k_thread_abort(&patient_thread);
	k_msleep(2 * DEADLINE_MS);
	expect_death(SYNC_IPC_DEATH_DEADLINE);
}

ZTEST(recovery, test_deadline_ends_a_cooperative_spin)
{
	expect(SYNC_IPC_CALL_ON(&cooperative, patient_spin, K_FOREVER).error, -EPIPE);
	k_msleep(5);
	expect(latest.service, &cooperative);
	expect(latest.cause, SYNC_IPC_DEATH_DEADLINE);
	expect(latest.last, true);
}

ZTEST(recovery, test_deadline_is_for_one_message)
{
	unsigned int before = deaths;

	for (int i = 0; i < 8; i++) {
		expect(patient_nap(DEADLINE_MS / 4, K_FOREVER).error, 0);
	}
	k_msleep(3 * DEADLINE_MS);
	expect(deaths, before);
}

static void expect_restart_after(int ms)
{
	int64_t before = k_uptime_get();

	describe("%d ms", ms);
	k_thread_abort(&relapsing_thread);
	expect(SYNC_IPC_CALL_ON(&relapsing, patient_nap, 0, K_FOREVER).error, 0);
	zassert_true(k_uptime_get() - before >= ms);
	/* With several CPUs, the emulator's clock is the host's. */
	zassert_true(IS_ENABLED(CONFIG_SMP) || k_uptime_get() - before <= ms + 10);
}

static void expect_backoff_after_a_long_hang(void)
{
	int64_t death;

	describe("after a hang");
	expect(SYNC_IPC_CALL_ON(&relapsing, patient_nap, 2 * LONG_LIFE_MS, K_FOREVER).error,
	       -EPIPE);
	death = k_uptime_get();
	expect(SYNC_IPC_CALL_ON(&relapsing, patient_nap, 0, K_FOREVER).error, 0);
	zassert_true(k_uptime_get() - death >= MAX_BACKOFF_MS / 2);
}

ZTEST(recovery, test_restarts_back_off_until_a_long_life)
{
	expect_restart_after(0);
	for (int ms = 2; ms <= 4 * MAX_BACKOFF_MS; ms *= 2) {
		expect_restart_after(MIN(ms, MAX_BACKOFF_MS));
	}
	expect_backoff_after_a_long_hang();
	k_msleep(LONG_LIFE_MS);
	expect_restart_after(0);

	expect(sync_ipc_close(&relapsing), 0);
	k_msleep(5);
	expect(latest.cause, SYNC_IPC_DEATH_CLOSE);
	expect(latest.last, true);
}

ZTEST(recovery, test_other_faults_are_not_survived)
{
	expect(sync_ipc_service_fault(K_ERR_KERNEL_OOPS, NULL), false);
}
