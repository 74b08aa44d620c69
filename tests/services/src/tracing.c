/* SPDX-License-Identifier: Apache-2.0 */

#include "peer.h"

#include <handoff/sync_ipc_async.h>
#include <handoff/sync_ipc_tracing.h>

struct record {
	enum sync_ipc_trace_event event;
	intptr_t value;
};

static const void *followed;
static struct record records[8];
static size_t record_count;

void sync_ipc_trace(enum sync_ipc_trace_event event, const void *object, intptr_t value)
{
	if (object == followed && record_count < ARRAY_SIZE(records)) {
		records[record_count++] = (struct record){event, value};
	}
}

ZTEST_SUITE(tracing, NULL, NULL, NULL, NULL, NULL);

static void play(bool follows_server, const struct record *wanted, size_t count)
{
	struct actor *c = client('c');
	struct actor *s = server('s', &ep_a);

	followed = follows_server ? (void *)s->server : &ep_a;
	record_count = 0;
	deliver(c, s, 5, variation.fused_reply ? K_FOREVER : periods(1));
	if (variation.fused_reply && variation.server_waits) {
		expect(do_reply_recv(s, 6, K_FOREVER), BLOCKED);
		expect(sync_ipc_close(&ep_a), 0);
		expect(finish(s), -ECANCELED);
		expect(sync_ipc_init(&ep_a), 0);
	} else if (variation.fused_reply) {
		expect(do_reply_recv(s, 6, K_NO_WAIT), -EAGAIN);
	} else {
		expect(do_reply(s, 6), 0);
		expect(do_recv(s, K_NO_WAIT), -EAGAIN);
	}
	expect(do_send(c, &ep_a, 7, K_NO_WAIT), -EAGAIN);
	expect(do_notify(c, &ep_a, 8), 0);
	followed = NULL;

	expect(record_count, count);
	for (size_t i = 0; i < count; i++) {
		expect(records[i].event, wanted[i].event);
		expect(records[i].value, wanted[i].value);
	}
}

VARIED_TEST(tracing, test_client)
{
	static const struct record wanted[] = {
		{SYNC_IPC_TRACE_CALL_ENTER, 5}, {SYNC_IPC_TRACE_CALL_EXIT, 0},
		{SYNC_IPC_TRACE_SEND_ENTER, 7}, {SYNC_IPC_TRACE_SEND_EXIT, -EAGAIN},
		{SYNC_IPC_TRACE_NOTIFY, 8},
	};

	play(false, wanted, ARRAY_SIZE(wanted));
}

VARIED_TEST(tracing, test_server)
{
	const int last = variation.fused_reply && variation.server_waits ? -ECANCELED : -EAGAIN;
	const struct record wanted[] = {
		{SYNC_IPC_TRACE_RECV_ENTER, 0},   {SYNC_IPC_TRACE_RECV_EXIT, SYNC_IPC_CALL},
		{SYNC_IPC_TRACE_REPLY, 6},        {SYNC_IPC_TRACE_RECV_ENTER, 0},
		{SYNC_IPC_TRACE_RECV_EXIT, last},
	};

	play(true, wanted, ARRAY_SIZE(wanted));
}

ZTEST(tracing, test_submitter)
{
	static struct sync_ipc_async async;

	sync_ipc_async_init(&async, MID, NULL);
	async.msg.words[0] = 9;
	followed = &ep_a;
	record_count = 0;
	expect(sync_ipc_submit(&ep_a, &async, NULL, 0, K_NO_WAIT), -EAGAIN);
	followed = NULL;

	expect(record_count, 1);
	expect(records[0].event, SYNC_IPC_TRACE_SUBMIT);
	expect(records[0].value, 9);
}
