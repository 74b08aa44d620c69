/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The IPC state machine: rendezvous.c, waits.c, lifetime.c and clients.c, and what they use.
 *
 * Everything here runs under the lock and never switches. It reaches the kernel only through
 * <sched_if.h> and <priority.h>, so it also builds on a host.
 */

#ifndef HANDOFF_IPC_STATE_H_
#define HANDOFF_IPC_STATE_H_

#include <errno.h>
#include <handoff/sync_ipc_types.h>
#include <priority.h>

#include "extensions.h"
#include "ring.h"

/* The caller has blocked. The result is in its wait record once it runs again. */
#define IPC_BLOCKED 1

/* One step of the operation is done. Let interrupts in, and repeat it. */
#define IPC_AGAIN 2

/* Whether a request may have no thread. */
#define IPC_HAS_ASYNC IS_ENABLED(CONFIG_SYNC_IPC_ASYNC)

/* What a wait is, which also says which ring it is in until it is withdrawn. */
enum ipc_state {
	/* A server, among its endpoint's receivers. */
	IPC_RECEIVING,
	/* Requests among an endpoint's senders. */
	IPC_QUEUED_SEND,
	IPC_QUEUED_CALL,
	/* A call that a server has received. */
	IPC_HELD,
	/* The same, but the server does not inherit from it. */
	IPC_ASIDE,
	/* It has its result, and is in the backlog. Its endpoint or server may be gone. */
	IPC_FAILED,
};

/* Stands in for every endpoint that has been closed, so that servers no longer touch those. */
extern struct sync_ipc_endpoint z_sync_ipc_closed;

/*
 * One counter for all servers, so that a handle names nothing at another or after another attach.
 */
extern sync_ipc_handle_t z_sync_ipc_last_handle;

static ALWAYS_INLINE bool ipc_is_queued(const struct z_sync_ipc_wait *wait)
{
	return wait->state == IPC_QUEUED_SEND || wait->state == IPC_QUEUED_CALL;
}

static ALWAYS_INLINE bool ipc_is_held(const struct z_sync_ipc_wait *wait)
{
	return wait->state == IPC_HELD || (IPC_HAS_SERVICES && wait->state == IPC_ASIDE);
}

static ALWAYS_INLINE struct z_sync_ipc_wait *ipc_wait_at(struct z_sync_ipc_link *link)
{
	return CONTAINER_OF(link, struct z_sync_ipc_wait, link);
}

static ALWAYS_INLINE struct z_sync_ipc_request *ipc_request_of(struct z_sync_ipc_wait *wait)
{
	__ASSERT(wait->state != IPC_RECEIVING, "a receiver is no request");
	return CONTAINER_OF(wait, struct z_sync_ipc_request, wait);
}

static ALWAYS_INLINE struct z_sync_ipc_request *ipc_request_at(struct z_sync_ipc_link *link)
{
	return ipc_request_of(ipc_wait_at(link));
}

static ALWAYS_INLINE struct sync_ipc_server *ipc_member_at(struct z_sync_ipc_link *link)
{
	return CONTAINER_OF(link, struct sync_ipc_server, member);
}

static ALWAYS_INLINE struct sync_ipc_server *ipc_server_of(struct z_sync_ipc_wait *receiver)
{
	__ASSERT(receiver->state == IPC_RECEIVING, "only a receiver's record is in a server");
	return CONTAINER_OF(receiver, struct sync_ipc_server, wait);
}

static ALWAYS_INLINE struct sync_ipc_server *ipc_server_with(struct z_handoff_server *record)
{
	return CONTAINER_OF(record, struct sync_ipc_server, record);
}

static ALWAYS_INLINE bool ipc_has_thread(const struct z_sync_ipc_wait *wait)
{
	return !IPC_HAS_ASYNC || wait->thread != NULL;
}

/* A blocked thread's wait follows the priority that the thread runs at. */
static ALWAYS_INLINE int ipc_priority(const struct z_sync_ipc_wait *wait)
{
	return ipc_has_thread(wait) ? sched_priority(wait->thread) : wait->terms->priority;
}

/* What a server inherits from a request of this priority. */
static ALWAYS_INLINE int ipc_inherited(const struct sync_ipc_server *server, int priority)
{
	return MAX(priority, IPC_CEILING(server));
}

/* A request without a thread has terms, which give its priority and its way to complete. */
static ALWAYS_INLINE void ipc_begin_wait(struct z_sync_ipc_wait *wait, enum ipc_state state,
					 struct sync_ipc_msg *msg, struct z_sync_ipc_terms *terms)
{
	wait->msg = msg;
	wait->terms = terms;
	wait->result = 0;
	wait->state = state;
	wait->stale = false;
}

static ALWAYS_INLINE void ipc_begin_request(struct z_sync_ipc_request *request,
					    enum ipc_state state, struct k_thread *thread,
					    struct sync_ipc_msg *msg,
					    struct z_sync_ipc_terms *terms)
{
	ring_make_sole(&request->wait.link);
	request->wait.thread = thread;
	ipc_begin_wait(&request->wait, state, msg, terms);
}

static ALWAYS_INLINE void ipc_begin_receive(struct sync_ipc_server *server,
					    struct sync_ipc_msg *msg,
					    struct z_sync_ipc_terms *terms)
{
	__ASSERT(ring_is_sole(&server->wait.link), "a running server is no receiver");
	ipc_begin_wait(&server->wait, IPC_RECEIVING, msg, terms);
}

/*
 * Names a call that the server now holds. Counting in twos from 1 never gives SYNC_IPC_NO_HANDLE.
 */
static ALWAYS_INLINE sync_ipc_handle_t ipc_name_call(struct sync_ipc_server *server,
						     struct z_sync_ipc_request *call)
{
	__ASSERT(call->wait.state == IPC_HELD, "only a held call has a handle");
	call->holder = server;
	return call->handle = z_sync_ipc_last_handle += 2;
}

/* Says in a receiver's message what has arrived. */
static ALWAYS_INLINE void ipc_label(struct sync_ipc_msg *msg, enum sync_ipc_kind kind,
				    struct k_thread *sender, sync_ipc_handle_t handle)
{
	msg->sender = sender;
	msg->handle = handle;
	msg->kind = kind;
}

/* Whoever ends a wait does this. The timer is put right only on the way to idle. */
static ALWAYS_INLINE void ipc_cancel_alarm(const struct z_sync_ipc_wait *wait)
{
	if (unlikely(wait->terms != NULL)) {
		ring_bypass(&wait->terms->alarm);
	}
}

/* A wait is ending, and its client is to have its leases back. */
static ALWAYS_INLINE void ipc_end_pins(const struct z_sync_ipc_wait *wait)
{
	if (unlikely(ipc_is_pinned(wait))) {
		z_sync_ipc_pins_end(wait->terms->leases);
	}
}

/* Blocks the thread of a wait that is in its ring, and starts the timeout. */
static ALWAYS_INLINE void ipc_block(struct z_sync_ipc_wait *wait)
{
	if (ipc_has_thread(wait)) {
		z_handoff_block(wait);
	}
	if (wait->terms != NULL) {
		wait->terms->start(wait);
	}
}

/* To be done after each change to an endpoint's servers or senders. */
static ALWAYS_INLINE void ipc_mark_use(struct sync_ipc_endpoint *ep)
{
	ep->self = ep->servers != NULL || ep->senders != NULL ? ep : NULL;
}

/*
 * rendezvous.c. The operations return 0, a negative errno, IPC_BLOCKED or IPC_AGAIN. Those with a
 * hint leave in it a thread that they have unblocked. Those that take a server expect the calling
 * thread to have attached it.
 */

/* Sends or calls, after ipc_begin_request() with one of the two queued states. */
int z_sync_ipc_submit(struct sync_ipc_endpoint *ep, struct z_sync_ipc_request *request,
		      bool may_queue, struct sched_hint *hint);
/* After ipc_begin_receive(). */
int z_sync_ipc_receive(struct sync_ipc_server *server, bool may_wait, struct sched_hint *hint);
/* A receive may follow, so it leaves the server's priority to z_handoff_on_settle(). */
int z_sync_ipc_answer(struct sync_ipc_server *server, const struct sync_ipc_msg *msg,
		      struct sched_hint *hint);
int z_sync_ipc_notify(struct sync_ipc_endpoint *ep, uint32_t bits, struct sched_hint *hint);

/* The call of that handle among those that a server holds, or NULL. */
struct z_sync_ipc_request *z_sync_ipc_held_call(struct sync_ipc_server *server,
						sync_ipc_handle_t handle);

/* The thread that alone can complete a wait, or NULL. */
struct k_thread *z_sync_ipc_awaited_thread(struct z_sync_ipc_wait *wait);

/* lifetime.c. Close and detach leave backlog. */

int z_sync_ipc_init(struct sync_ipc_endpoint *ep);
int z_sync_ipc_close(struct sync_ipc_endpoint *ep);
/* The thread is the calling one, or has not started yet. */
int z_sync_ipc_attach(struct sync_ipc_server *server, struct sync_ipc_endpoint *ep,
		      struct k_thread *thread);
void z_sync_ipc_detach(struct sync_ipc_server *server);

/* waits.c */

/* Puts a wait that is a ring of its own behind its equals. */
void z_sync_ipc_enlist(struct z_sync_ipc_link **ring, struct z_sync_ipc_wait *wait);

/* The wait to serve next, of a ring that is not empty. */
static ALWAYS_INLINE struct z_sync_ipc_wait *ipc_first_waiter(struct z_sync_ipc_link *ring)
{
	struct z_sync_ipc_wait *first = ipc_wait_at(ring);

	/* No event reports a change of deadline, so a ring is not sorted by those. */
	if (IS_ENABLED(CONFIG_SCHED_DEADLINE)) {
		RING_FOR_EACH(ring, link)
		{
			struct z_sync_ipc_wait *other = ipc_wait_at(link);

			if (ipc_priority(other) == ipc_priority(first) && ipc_has_thread(other) &&
			    ipc_has_thread(first) &&
			    sched_has_earlier_deadline(other->thread, first->thread)) {
				first = other;
			}
		}
	}
	return first;
}

/* Takes a wait off its ring. The servers that inherited from it become stale. */
void z_sync_ipc_withdraw(struct z_sync_ipc_wait *wait);

/* Ends a wait, and tells nobody. */
static ALWAYS_INLINE void ipc_retract(struct z_sync_ipc_wait *wait)
{
	ipc_end_pins(wait);
	z_sync_ipc_withdraw(wait);
	ipc_cancel_alarm(wait);
}

/*
 * Withdraws a wait and completes it. Its thread becomes the hint's partner, or goes to the ready
 * queue if there is no hint. A request without a thread has its completion function called, which
 * may release the lock with interrupts masked, and may operate on the IPC.
 */
void z_sync_ipc_complete(struct z_sync_ipc_wait *wait, int result, struct sched_hint *hint);

/* Gives all waits of a ring a result, and moves them to the backlog, which completes them. */
void z_sync_ipc_fail(struct z_sync_ipc_link **ring, int result);

/* clients.c */

/* A request has come or gone. Marks those of its servers as stale to whom that can matter. */
void z_sync_ipc_mark_servers(struct z_sync_ipc_wait *wait);

/* boot.c */

/* A request has been queued on an endpoint without a server. */
void z_sync_ipc_watch_boot(const struct z_sync_ipc_wait *wait);

/* alarm.c */

/* Starts the timeout of a wait that has terms. */
void z_sync_ipc_start_alarm(struct z_sync_ipc_wait *wait);

#endif /* HANDOFF_IPC_STATE_H_ */
