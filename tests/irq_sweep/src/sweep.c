/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Repeats a trial with the interrupt due one instruction later each time, and proves from a
 * second clock that no instruction was left out: each interrupt was taken exactly one instruction
 * after the previous one, at another address, or was held back to the end of a masked section.
 * An interrupt due anywhere in such a section lands in the same place, so the sweep tries its first
 * instruction and its end. On another CPU nothing holds it back, so there it must never be late.
 */

#include "sweep.h"

#include <zephyr/ztest.h>

#define LAST_DELAY 20000

/* Now and then, QEMU's own threads make it change CPUs late. Such a trial is repeated. */
#define MOST_REPEATS 2000

struct coverage {
	uint32_t interrupted;
	uint32_t masked;
	uint32_t longest_masked;
	uint32_t outcomes;
	uint32_t repeats;
};

static enum outcome outcome_of(int result)
{
	switch (result) {
	case 0:
		return ANSWERED;
	case -EAGAIN:
	case -ECANCELED:
		return NOT_DELIVERED;
	case -ETIMEDOUT:
	case -EPIPE:
	case -ECONNABORTED:
		return OUTCOME_UNKNOWN;
	default:
		return NEVER_RETURNED;
	}
}

static bool follows(struct landing previous, bool was_held_back, struct landing landing)
{
	if (IS_ENABLED(CONFIG_SMP)) {
		return landing.time == previous.time + 1;
	}
	if (was_held_back) {
		/* Falling due on the very instruction that unmasks, it finds PendSV begun. */
		return landing.time == previous.time &&
		       (landing.pc == previous.pc || landing.pc == IN_HANDLER);
	}
	return landing.time > previous.time &&
	       (landing.pc != previous.pc || landing.pc == IN_HANDLER ||
		landing.time > previous.time + 1);
}

static void sweep_one(trial_fn run, const void *scenario, struct coverage *coverage)
{
	uint32_t delay = FIRST_DELAY;
	struct verdict previous = run(scenario, delay);

	for (int i = 0; IS_ENABLED(CONFIG_SMP) && i < 8 && previous.failure == NULL; i++) {
		struct verdict again = run(scenario, delay);

		if (again.failure != NULL || again.landing.time < previous.landing.time) {
			previous = again;
		}
	}

	int entry_time = previous.landing.time - delay;
	/* Instructions from falling due to being taken. */
	int lateness = 0;

	zassert_is_null(previous.failure, "before the call: %s", previous.failure);
	zassert_equal(previous.phase, BEFORE_CALLS, "the sweep starts too late");

	while (previous.phase != AFTER_CALLS) {
		bool was_held_back = lateness > 0;

		delay += was_held_back ? lateness : 1;
		zassert_true(delay < LAST_DELAY, "the calls never end");

		struct verdict verdict = run(scenario, delay);

		lateness = verdict.landing.time - entry_time - delay;
		zassert_is_null(verdict.failure, "delay %u, pc %#lx, call returned %d: %s", delay,
				verdict.landing.pc, verdict.call_result, verdict.failure);
		if (IS_ENABLED(CONFIG_SMP) && lateness > 0 && ++coverage->repeats < MOST_REPEATS) {
			lateness = 0;
			delay--;
			continue;
		}
		zassert_true(lateness >= 0 &&
				     follows(previous.landing, was_held_back, verdict.landing),
			     "gap at delay %u: pc %#lx, %d late, after pc %#lx", delay,
			     verdict.landing.pc, lateness, previous.landing.pc);

		coverage->interrupted += lateness == 0;
		coverage->masked += lateness;
		coverage->longest_masked = MAX(coverage->longest_masked, lateness);
		coverage->outcomes |= outcome_of(verdict.call_result);
		previous = verdict;
	}
}

void sweep(trial_fn run, const void *scenario, uint32_t *outcomes)
{
	struct coverage coverage = {0};

	sweep_one(run, scenario, &coverage);
	TC_PRINT("%u instructions interrupted, %u masked (at most %u in a row)\n",
		 coverage.interrupted, coverage.masked, coverage.longest_masked);
	zassert_true(coverage.interrupted > 0 && (coverage.masked > 0) != IS_ENABLED(CONFIG_SMP));
	*outcomes |= coverage.outcomes;
}
