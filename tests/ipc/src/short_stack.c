/* SPDX-License-Identifier: Apache-2.0 */

/* A thread that enters an operation with too little stack ends alone, whatever the depth. */

#include "peer.h"

ZTEST_SUITE(short_stack, NULL, NULL, NULL, NULL, NULL);

enum operation {
	CALL,
	CALL_TIMED,
	REPLY,
	REPLY_RECV,
	REPLY_RECV_TIMED,
	DETACH,
	OPERATIONS,
};

static enum operation operation;

static int operate_with_room(struct actor *self, const struct step *step)
{
	char here;
	volatile char *used =
		__builtin_alloca((uintptr_t)&here - self->thread->stack_info.start - step->value);
	bool timed = operation == CALL_TIMED || operation == REPLY_RECV_TIMED;

	used[0] = 0;
	if (operation <= CALL_TIMED) {
		return sync_ipc_call(&ep_a, &self->msg, timed ? periods(1) : K_FOREVER);
	}
	if (operation == REPLY) {
		return sync_ipc_reply(self->server, &self->msg);
	}
	return operation == DETACH ? sync_ipc_detach(self->server)
				   : sync_ipc_reply_recv(self->server, &self->msg,
							 timed ? periods(1) : K_FOREVER);
}

/* Returns whether the thread overflowed. */
static bool try_with(size_t room)
{
	const struct step step = {.fn = operate_with_room, .value = room};
	struct actor *s = server_at('s', LOW, &ep_a);
	struct actor *c = client_at('c', HIGH);
	struct actor *other = client_at('o', MID);
	struct actor *deep = operation <= CALL_TIMED ? c : s;

	describe("operation %d with %zu bytes", operation, room);
	allow_fault(deep);
	if (deep == c) {
		do_echo(s);
		post(c, step);
		expect(do_calls(other, &ep_a, 1), 1);
	} else {
		deliver(c, s, 1, K_FOREVER);
		post(s, step);
		zassert_true(result(c) == 0 || result(c) == -EPIPE, "the client has %d", result(c));
	}
	do_call(other, &ep_b, 1, periods(1));
	pass_periods(1);
	expect(result(other), -EAGAIN);

	bool overflowed = is_dead(deep);

	reset_peers();
	return overflowed;
}

ZTEST(short_stack, test_every_depth)
{
	const size_t promised = (IS_ENABLED(CONFIG_NO_OPTIMIZATIONS) ? 200 : 100) * sizeof(void *);

	for (operation = 0; operation < OPERATIONS; operation++) {
		size_t overflows = 0;

		/* The test's own frame takes some of the room. */
		zassert_false(try_with(promised + 16 * sizeof(void *)));
		for (size_t room = promised; room >= 16; room -= 8) {
			overflows += try_with(room);
		}
		zassert_true(overflows > 0);
	}
}

/* Zephyr may lose the waiter, and with a validated lock asserts. But its ready queue stays whole.
 */
#if defined(CONFIG_CPU_CORTEX_M) && !defined(CONFIG_SPIN_VALIDATE)
static K_SEM_DEFINE(sem, 0, 1);

static int take(struct actor *self, const struct step *step)
{
	return k_sem_take(&sem, K_FOREVER);
}

static int give_with_room(struct actor *self, const struct step *step)
{
	char here;
	volatile char *used =
		__builtin_alloca((uintptr_t)&here - self->thread->stack_info.start - step->value);

	used[0] = 0;
	k_sem_give(&sem);
	return k_sem_take(&sem, K_FOREVER);
}

ZTEST(short_stack, test_zephyrs_own_calls_at_every_depth)
{
	size_t overflows = 0;

	for (size_t room = 200; room >= 16; room -= 4) {
		struct actor *deep = spawn('d', MID);

		describe("%zu bytes", room);
		k_sem_init(&sem, 0, 1);
		run(spawn('w', LOW), take);
		allow_fault(deep);
		post(deep, (struct step){.fn = give_with_room, .value = room});
		overflows += is_dead(deep);
		reset_peers();
		round_trip(client('c'), server('s', &ep_a));
		reset_peers();
	}
	zassert_true(overflows > 0);
}
#endif
