/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A server pins the lease of a call, which a thread waits for or has submitted, and answers. The
 * interrupt ends that call, or makes it. A flag stands for the DMA that uses the pinned memory.
 */

#include "cast.h"

#include <handoff/sync_ipc_async.h>
#include <handoff/sync_ipc_pin.h>
#include <zephyr/ztest.h>

#define QUESTION 6
#define ANSWER   42

static struct member *const client = &cast[0];
static struct member *const server = &cast[1];

enum intrusion {
	TICK,
	CANCEL,
	CLOSE,
	KILL_CLIENT,
	KILL_SERVER,
	SUBMIT_ANOTHER,
};

struct plot {
	enum intrusion intrusion;
	bool blocks;
	int server_priority;
};

static const struct plot *plot;
static struct sync_ipc_endpoint endpoint;
static struct sync_ipc_server object;
static struct sync_ipc_async requests[2];
static struct sync_ipc_pin pin;
static uint32_t lent[4];

static struct {
	/* From a pin's success until its unpin. */
	volatile bool pinned;
	volatile int stops;
	bool cancelled;
	struct fate {
		int submitted;
		volatile int completions;
		int result;
		int received;
		int reply;
	} fates[2];
} seen;

/* How many trials of a sweep stopped a pin. */
static unsigned int stopped_pins;

static bool is_in_use(void)
{
	return seen.pinned && seen.stops == 0;
}

static void stop(struct sync_ipc_pin *stopped)
{
	seen.stops++;
}

static void end(int index, int result, const struct sync_ipc_msg *msg)
{
	struct fate *fate = &seen.fates[index];

	fate->completions++;
	fate->result = result;
	cast_require(index != 0 || !is_in_use(), "the client has its memory back, still pinned");
	cast_require(msg->words[0] == (result == 0 ? ANSWER : QUESTION), "the words are wrong");
}

static void complete(struct sync_ipc_async *request, int result)
{
	end(request - requests, result, &request->msg);
}

static void submit(int index, const struct sync_ipc_lease *lease, k_timeout_t timeout)
{
	requests[index].msg = (struct sync_ipc_msg){.words = {QUESTION, index}};
	seen.fates[index].submitted =
		sync_ipc_submit(&endpoint, &requests[index], lease, lease != NULL, timeout);
}

static void ask(struct member *self)
{
	const struct sync_ipc_lease lease =
		sync_ipc_pinnable(sync_ipc_writable(lent, sizeof(lent)));
	struct sync_ipc_msg msg = {.words = {QUESTION, 0}};

	cast_enter_stage();
	if (plot->blocks) {
		seen.fates[0].submitted = 0;
		end(0, sync_ipc_call_leased(&endpoint, &msg, &lease, 1, K_TICKS(1)), &msg);
	} else {
		submit(0, &lease, K_TICKS(1));
	}
	cast_check_in(self);
}

static void use_lease(sync_ipc_handle_t handle)
{
	int result = sync_ipc_pin(&object, handle, 0, SYNC_IPC_LEASE_WRITE, stop, &pin);

	seen.pinned = result == 0;
	cast_require(seen.fates[0].completions == 0 || !is_in_use(), "an ended call is pinned");
	cast_require(result == 0 || (result == -ESRCH && seen.stops == 0), "wrong result of a pin");
	if (result == 0) {
		cast_require(pin.buf == lent, "the pin is not the lease");
		seen.pinned = false;
		result = sync_ipc_unpin(&pin);
		cast_require(seen.stops == (result == -ESRCH), "unpin and stop disagree");
	}
}

static void serve(struct member *self)
{
	struct sync_ipc_msg msg = {0};

	cast_require(sync_ipc_attach(&object, &endpoint) == 0, "attach failed");
	while (sync_ipc_recv(&object, &msg, K_FOREVER) == 0) {
		struct fate *fate = &seen.fates[msg.words[1] % 2];

		fate->received++;
		cast_check_in(self);
		if (fate == &seen.fates[0]) {
			use_lease(msg.handle);
		}
		msg.words[0] = ANSWER;
		fate->reply = sync_ipc_reply(&object, &msg);
	}
}

static void interrupt(struct landing landing)
{
	cast_note_landing(landing);
	switch (plot->intrusion) {
	case TICK:
		cast_pass_time(NULL);
		break;
	case CANCEL:
		seen.cancelled = sync_ipc_cancel(&requests[0]) == 0;
		cast_require(!seen.cancelled || seen.fates[0].completions == 1,
			     "a cancel returned before the completion");
		break;
	case CLOSE:
		(void)sync_ipc_close(&endpoint);
		break;
	case KILL_CLIENT:
		cast_kill_and_poison(client);
		cast_require(!plot->blocks || !is_in_use(), "a dead client's memory is pinned");
		break;
	case KILL_SERVER:
		cast_kill(server);
		break;
	case SUBMIT_ANOTHER:
		submit(1, NULL, K_FOREVER);
		break;
	}
}

static bool is_explained(const struct fate *fate)
{
	bool lost_server = plot->intrusion == KILL_SERVER;

	switch (fate->result) {
	case 0:
		return fate->received == 1 && (fate->reply == 0 || lost_server);
	case -EAGAIN:
		return fate->received == 0 && (plot->intrusion == TICK || lost_server);
	case -ETIMEDOUT:
		return plot->intrusion == TICK && fate->reply == -ESRCH;
	case -ECONNABORTED:
		return seen.cancelled && fate->reply == -ESRCH;
	case -EPIPE:
		return lost_server && fate->received <= 1;
	case -ECANCELED:
		return fate->received == 0 &&
		       (seen.cancelled || lost_server || plot->intrusion == CLOSE);
	default:
		return false;
	}
}

static void judge(const struct fate *fate, const struct sync_ipc_async *request)
{
	cast_require(sync_ipc_async_result(request) != -EINPROGRESS, "a request never ended");
	cast_require(fate->completions <= 1, "a call ended twice");
	cast_require(fate->completions == 0 || is_explained(fate), "the two sides disagree");
	if (fate->submitted == 0) {
		cast_require(fate->completions == 1 || (plot->blocks && client->dead),
			     "a call has no completion");
	} else if (fate->submitted != UNFINISHED) {
		cast_require(fate->submitted == -ECANCELED && plot->intrusion == CLOSE &&
				     fate->completions == 0 && fate->received == 0,
			     "a refused request had an effect");
	} else {
		cast_require(fate->completions == fate->received, "a request has no completion");
	}
}

static struct verdict run(const void *scenario, uint32_t delay)
{
	plot = scenario;
	memset((void *)&seen, 0, sizeof(seen));
	ARRAY_FOR_EACH(requests, i) {
		seen.fates[i].submitted = seen.fates[i].reply = UNFINISHED;
		sync_ipc_async_init(&requests[i], 4 - i, complete);
	}

	cast_begin(delay);
	cast_require(sync_ipc_init(&endpoint) == 0, "a dead thread still waits on the endpoint");
	cast_start(server, serve, plot->server_priority);
	cast_start(client, ask, 5);
	cast_leave_stage();
	cast_await_landing();

	/* A call that came after the server's death waits for a new one. */
	alarm_run_below(cast_pass_time);
	ARRAY_FOR_EACH(requests, i) {
		judge(&seen.fates[i], &requests[i]);
	}
	cast_require(seen.stops <= 1 && !is_in_use(), "a pin was stopped twice, or never");
	stopped_pins += seen.stops;

	struct verdict verdict = cast_end();

	verdict.call_result = seen.fates[0].completions == 0 ? UNFINISHED : seen.fates[0].result;
	return verdict;
}

static void sweep_expecting(enum intrusion intrusion, bool blocks, uint32_t expected, bool stops)
{
	uint32_t outcomes = 0;

	stopped_pins = 0;
	for (int server_priority = 2; server_priority < 10; server_priority += 5) {
		sweep(run, &(struct plot){intrusion, blocks, server_priority}, &outcomes);
	}
	zassert_equal(outcomes, expected, "outcomes %#x, expected %#x", outcomes, expected);
	zassert_equal(stopped_pins > 0, stops);
}

ZTEST(requests, test_timeout)
{
	sweep_expecting(TICK, false, ANSWERED | OUTCOME_UNKNOWN, true);
	sweep_expecting(TICK, true, ANSWERED | OUTCOME_UNKNOWN, true);
}

ZTEST(requests, test_cancel)
{
	sweep_expecting(CANCEL, false, ANSWERED | OUTCOME_UNKNOWN, true);
}

ZTEST(requests, test_close)
{
	sweep_expecting(CLOSE, false, ANSWERED | NEVER_RETURNED, false);
}

ZTEST(requests, test_death_of_the_client)
{
	sweep_expecting(KILL_CLIENT, false, ANSWERED | NEVER_RETURNED, false);
	sweep_expecting(KILL_CLIENT, true, ANSWERED | NEVER_RETURNED, true);
}

ZTEST(requests, test_death_of_the_server)
{
	sweep_expecting(KILL_SERVER, false, ANSWERED | NOT_DELIVERED | OUTCOME_UNKNOWN, true);
	sweep_expecting(KILL_SERVER, true, ANSWERED | NOT_DELIVERED | OUTCOME_UNKNOWN, true);
}

ZTEST(requests, test_submit_from_the_interrupt)
{
	sweep_expecting(SUBMIT_ANOTHER, false, ANSWERED, false);
	sweep_expecting(SUBMIT_ANOTHER, true, ANSWERED, false);
}

static void *set_up(void)
{
	alarm_init(interrupt);
	return NULL;
}

ZTEST_SUITE(requests, NULL, set_up, NULL, NULL, NULL);
