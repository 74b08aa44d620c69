/* SPDX-License-Identifier: Apache-2.0 */

/* The operations on messages in general: lock, step the state machine, swap. */

#include "operation.h"

int z_sync_ipc_slow_submit(struct sync_ipc_endpoint *ep, struct z_sync_ipc_request *request,
			   sched_key_t key)
{
	bool may_queue = ipc_may_wait(request->wait.terms);
	bool may_block = may_queue || request->wait.state == IPC_QUEUED_CALL;
	struct sched_hint hint = {0};
	int result;

	if (may_block ? !sched_can_wait() : sched_in_isr()) {
		return ipc_leave(key, -EINVAL);
	}
	hint.caller_priority = sched_priority(sched_current());
	result = z_sync_ipc_submit(ep, request, may_queue, &hint);
	if (result < 0) {
		return ipc_leave(key, result);
	}
	if (CONFIG_SYNC_IPC_BOOT_WAIT_MS > 0 && ep->servers == NULL) {
		z_sync_ipc_watch_boot(&request->wait);
	}
	z_handoff_swap(key, &hint);
	return request->wait.result;
}

int z_sync_ipc_slow_receive(struct sync_ipc_server *server, struct sync_ipc_msg *msg,
			    struct z_sync_ipc_terms *terms, sched_key_t key, bool reply_first)
{
	int result = ipc_check_server(server);
	struct sched_hint hint = {0};

	if (result != 0) {
		return ipc_leave(key, result);
	}
	hint.caller_priority = sched_priority(sched_current());
	if (IS_ENABLED(CONFIG_SYNC_IPC_FAST_PATH) && !IS_ENABLED(CONFIG_SMP) && reply_first &&
	    terms == NULL) {
		result = z_sync_ipc_async_reply_recv(server, msg);
		if (result == IPC_BLOCKED) {
			z_handoff_swap(key, &hint);
			return server->wait.result;
		}
		reply_first = result != 0;
	}
	if (reply_first) {
		msg->reply_status = msg->handle != SYNC_IPC_NO_HANDLE
					    ? z_sync_ipc_answer(server, msg, &hint)
					    : 0;
		if (msg->reply_status == -EMSGSIZE) {
			return ipc_leave(key, -EMSGSIZE);
		}
	}
	ipc_begin_receive(server, msg, terms);
	while ((result = z_sync_ipc_receive(server, ipc_may_wait(terms), &hint)) == IPC_AGAIN) {
		key = z_handoff_breathe(key);
	}
	z_handoff_swap(key, &hint);
	return result == IPC_BLOCKED ? server->wait.result : result;
}

int z_sync_ipc_recv(struct sync_ipc_server *server, struct sync_ipc_msg *msg,
		    struct z_sync_ipc_terms *terms)
{
	int result;

	IPC_TRACE(RECV_ENTER, server, 0);
	result = z_sync_ipc_slow_receive(server, msg, terms, sched_enter(), false);
	IPC_TRACE(RECV_EXIT, server, result == 0 ? (int)msg->kind : result);
	return result;
}

int z_sync_ipc_send(struct sync_ipc_endpoint *ep, struct sync_ipc_msg *msg,
		    struct z_sync_ipc_terms *terms)
{
	struct z_sync_ipc_request request;
	sched_key_t key;
	int result;

	IPC_TRACE(SEND_ENTER, ep, msg->words[0]);
	key = sched_enter();
	ipc_begin_request(&request, IPC_QUEUED_SEND, sched_current(), msg, terms);
	result = z_sync_ipc_slow_submit(ep, &request, key);
	IPC_TRACE(SEND_EXIT, ep, result);
	return result;
}

int z_impl_sync_ipc_reply(struct sync_ipc_server *server, const struct sync_ipc_msg *msg)
{
	struct sched_hint hint = {0};
	sched_key_t key;
	int result;

	IPC_TRACE(REPLY, server, msg->words[0]);
	key = ipc_enter();
	result = ipc_check_server(server);
	if (result == 0) {
		hint.caller_priority = sched_priority(sched_current());
		result = z_sync_ipc_answer(server, msg, &hint);
	}
	if (result != 0) {
		return ipc_leave(key, result);
	}
	(void)z_handoff_on_settle();
	z_handoff_swap(key, &hint);
	return 0;
}

int z_sync_ipc_slow_notify(struct sync_ipc_endpoint *ep, uint32_t bits, sched_key_t key)
{
	/* Before the kernel starts there is no receiver, and perhaps no current thread. */
	struct sched_hint hint = {0};
	int result = z_sync_ipc_notify(ep, bits, &hint);

	if (hint.partner == NULL) {
		return ipc_leave(key, result);
	}
	hint.caller_priority = sched_priority(sched_current());
	z_handoff_swap(key, &hint);
	return 0;
}
