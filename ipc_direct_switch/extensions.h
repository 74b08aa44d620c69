/* SPDX-License-Identifier: Apache-2.0 */

/* The events that the state machine gives to services/, under the lock. */

#ifndef HANDOFF_IPC_EXTENSIONS_H_
#define HANDOFF_IPC_EXTENSIONS_H_

#include <handoff/sync_ipc_types.h>
#include <sched_if.h>

#ifdef CONFIG_SYNC_IPC_PINS
#include <handoff/sync_ipc_lease.h>
#endif

#define IPC_HAS_SERVICES IS_ENABLED(CONFIG_SYNC_IPC_SERVICES)

/* Whether a server may inherit less than its client's priority. */
#define IPC_HAS_CEILING (CONFIG_NUM_METAIRQ_PRIORITIES > 0 || IPC_HAS_SERVICES)

#ifdef CONFIG_SYNC_IPC_SERVICES

#define IPC_ASIDE_RING(server) ((server)->aside)
#define IPC_HELD_RING(call)                                                                        \
	((call)->wait.state == IPC_ASIDE ? &(call)->holder->aside : &(call)->holder->held)
#define IPC_CEILING(server) ((server)->ceiling)

/* Clears what an endpoint that may be garbage has been given. */
void z_sync_ipc_endpoint_reset(struct sync_ipc_endpoint *ep);

/* A server is being attached, has come to an open endpoint, or is leaving for good. */
void z_sync_ipc_server_begun(struct sync_ipc_server *server);
void z_sync_ipc_server_joined(struct sync_ipc_server *server);
void z_sync_ipc_server_stopped(struct sync_ipc_server *server);

/* Of an endpoint without servers: the boot's thread if that has yet to start its service. */
struct k_thread *z_sync_ipc_starter(const struct sync_ipc_endpoint *ep);

/* Whether the monitor will give such an endpoint a server, with no help from the boot. */
bool z_sync_ipc_is_restarting(const struct sync_ipc_endpoint *ep);

/* Their share of z_handoff_on_death(), z_handoff_on_backlog_query() and its step. */
void z_sync_ipc_services_death(struct k_thread *thread);
bool z_sync_ipc_services_have_backlog(void);
void z_sync_ipc_services_step(void);

#else

#define IPC_ASIDE_RING(server)             NULL
#define IPC_HELD_RING(call)                (&(call)->holder->held)
#define IPC_CEILING(server)                SCHED_INHERIT_LIMIT
#define z_sync_ipc_server_begun(server)    ((void)0)
#define z_sync_ipc_endpoint_reset(ep)      ((void)0)
#define z_sync_ipc_server_joined(server)   ((void)0)
#define z_sync_ipc_server_stopped(server)  ((void)0)
#define z_sync_ipc_starter(ep)             NULL
#define z_sync_ipc_is_restarting(ep)       false
#define z_sync_ipc_services_death(thread)  ((void)0)
#define z_sync_ipc_services_have_backlog() false
#define z_sync_ipc_services_step()         ((void)0)

#endif

#ifdef CONFIG_SYNC_IPC_LEASES
static ALWAYS_INLINE struct z_sync_ipc_leases *ipc_leases_of(const struct z_sync_ipc_wait *wait)
{
	return wait->terms != NULL ? wait->terms->leases : NULL;
}
#endif

#ifdef CONFIG_SYNC_IPC_PINS

/* Whether a call's leases are pinned or passed on, so that its end needs z_sync_ipc_pins_end(). */
static ALWAYS_INLINE bool ipc_is_pinned(const struct z_sync_ipc_wait *wait)
{
	const struct z_sync_ipc_leases *table = ipc_leases_of(wait);

	return table != NULL && (table->pins | table->passed_as) != 0;
}

void z_sync_ipc_pins_end(struct z_sync_ipc_leases *ended);

/* Whether a timeout or a cancellation must wait for a pin, whose end then gives that result. */
bool z_sync_ipc_pins_defer(struct z_sync_ipc_wait *wait, int result);

#else

#define ipc_is_pinned(wait)                 false
#define z_sync_ipc_pins_end(table)          ((void)0)
#define z_sync_ipc_pins_defer(wait, result) false

#endif

#ifdef CONFIG_SYNC_IPC_ASYNC
/* Withdraws the requests without a thread whose memory goes with a dead thread. */
void z_sync_ipc_async_death(struct k_thread *thread);

/*
 * The fast path of a reply_recv without a timeout that answers such a request, on one CPU. Returns
 * -EAGAIN if it has done nothing, 0 if it has only answered, or IPC_BLOCKED.
 */
int z_sync_ipc_async_reply_recv(struct sync_ipc_server *server, struct sync_ipc_msg *msg);
#else
#define z_sync_ipc_async_reply_recv(server, msg) (-EAGAIN)
#define z_sync_ipc_async_death(thread)           ((void)0)
#endif

#ifdef CONFIG_SYNC_IPC_POLL

/* A receive would not block now. A thread to wake goes in the hint, or else in the ready queue. */
void z_sync_ipc_poll_wake(struct sync_ipc_endpoint *ep, struct sched_hint *hint);

/* The server has tried to receive, or has come to an endpoint. */
void z_sync_ipc_poll_refresh(struct sync_ipc_server *server);

void z_sync_ipc_poll_stop(struct sync_ipc_server *server);

#else

#define z_sync_ipc_poll_wake(ep, hint)  ((void)0)
#define z_sync_ipc_poll_refresh(server) ((void)0)
#define z_sync_ipc_poll_stop(server)    ((void)0)

#endif

#endif /* HANDOFF_IPC_EXTENSIONS_H_ */
