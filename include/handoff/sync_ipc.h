/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Synchronous request/reply between threads. docs/ipc.md is the manual.
 */

#ifndef HANDOFF_SYNC_IPC_H_
#define HANDOFF_SYNC_IPC_H_

#include <handoff/sync_ipc_types.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/iterable_sections.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @defgroup sync_ipc Synchronous IPC
 * @ingroup handoff
 * @{
 */

/** Define an open endpoint. User mode can use only endpoints defined this way. */
#define SYNC_IPC_ENDPOINT_DEFINE(name)                                                             \
	STRUCT_SECTION_ITERABLE(sync_ipc_endpoint,                                                 \
				name) = {IF_ENABLED(CONFIG_SYNC_IPC_SERVICES, (.label = #name))}

/** Define a detached server object. User mode can use only objects defined this way. */
#define SYNC_IPC_SERVER_DEFINE(name) STRUCT_SECTION_ITERABLE(sync_ipc_server, name) = {}

/** Declare, in a header, an endpoint that one file defines with SYNC_IPC_ENDPOINT_DEFINE(). */
#define SYNC_IPC_ENDPOINT_DECLARE(name) extern struct sync_ipc_endpoint name

/** Declare, in a header, an object that one file defines with SYNC_IPC_SERVER_DEFINE(). */
#define SYNC_IPC_SERVER_DECLARE(name) extern struct sync_ipc_server name

/**
 * @brief Initialise an endpoint, or reopen a closed one.
 *
 * The servers of an open endpoint stay attached; those of a closed one must attach again. Pending
 * notifications are dropped. The memory may be uninitialised, unless a thread waits on it or a
 * server is attached to it.
 *
 * @retval 0 The endpoint is open.
 * @retval -EBUSY Threads wait on it; nothing changed.
 */
__syscall int sync_ipc_init(struct sync_ipc_endpoint *ep);

/**
 * @brief Close an endpoint until the next sync_ipc_init().
 *
 * Queued senders and waiting receivers wake with -ECANCELED. Every attachment ends: its server gets
 * -ECANCELED from each receive until it attaches again, but can still answer the requests that it
 * has taken. Once this has returned, the memory of @p ep may be reused.
 *
 * @retval 0 Closed.
 * @retval -ECANCELED It was closed already.
 * @isr_ok
 */
__syscall int sync_ipc_close(struct sync_ipc_endpoint *ep);

/**
 * @brief Make the calling thread a server of an endpoint.
 *
 * The kernel uses @p server until sync_ipc_detach() or the death of the thread, so it must not
 * live on the stack of a thread that may return while attached. It needs no initialisation.
 * A thread may attach several objects, to one endpoint or to several. It may attach an object
 * again, without a detach, once its endpoint has been closed.
 *
 * @retval 0 Attached.
 * @retval -EBUSY @p server is attached already.
 * @retval -ECANCELED The endpoint is closed.
 * @retval -EINVAL The caller cannot wait: an ISR, the idle thread, or code before POST_KERNEL.
 */
__syscall int sync_ipc_attach(struct sync_ipc_server *server, struct sync_ipc_endpoint *ep);

/**
 * @brief Stop serving. Clients see what they would see if the thread had died.
 *
 * @retval 0 Detached.
 * @retval -EPERM The calling thread has not attached @p server.
 * @retval -EINVAL Called from an ISR.
 */
__syscall int sync_ipc_detach(struct sync_ipc_server *server);

/**
 * @brief Send a request and wait for the reply, which replaces it in @p msg.
 *
 * Only a reply writes to @p msg, so a failed call can be repeated as it is.
 *
 * @param ep Endpoint.
 * @param msg In: words, tx_buf, tx_len, rx_buf, rx_size. Out: words, rx_len.
 * @param timeout Covers the whole call. K_NO_WAIT means "only if a server is waiting", and then
 *                waits for the reply without limit.
 *
 * @retval 0 Answered.
 * @retval -EAGAIN Timed out before a server took the request. Never delivered.
 * @retval -ETIMEDOUT Timed out after a server took it. Outcome unknown.
 * @retval -EPIPE The server died or detached while it held the request. Outcome unknown.
 * @retval -ECANCELED The endpoint is closed, or its last server left. Never delivered.
 * @retval -EMSGSIZE tx_len exceeds the server's rx_size or the Kconfig limit. Never delivered.
 * @retval -EDEADLK The call would wait for the calling thread, or hang the boot. Never delivered.
 * @retval -EINVAL The caller cannot wait: an ISR, the idle thread, or code before POST_KERNEL.
 */
__syscall_always_inline int sync_ipc_call(struct sync_ipc_endpoint *ep, struct sync_ipc_msg *msg,
					  k_timeout_t timeout);

/**
 * @brief Send a one-way message, and wait until a server has taken it.
 *
 * @return As sync_ipc_call(), but never -ETIMEDOUT or -EPIPE. From an ISR, -EINVAL whatever the
 *         timeout: use sync_ipc_notify().
 */
__syscall int sync_ipc_send(struct sync_ipc_endpoint *ep, const struct sync_ipc_msg *msg,
			    k_timeout_t timeout);

/**
 * @brief Post notification bits, without blocking.
 *
 * Bits accumulate until one server receives them, in words[0], ahead of any queued message.
 * Posting no bits does nothing.
 *
 * @retval 0 Posted.
 * @retval -ECANCELED The endpoint is closed.
 * @isr_ok
 */
__syscall int sync_ipc_notify(struct sync_ipc_endpoint *ep, uint32_t bits);

/**
 * @brief Wait for a notification, a call or a one-way message.
 *
 * Whatever arrives, tx_len is set to 0, so that a reply carries a buffer only if the server
 * attaches one. When the receive fails, handle is SYNC_IPC_NO_HANDLE and tx_len is 0 too.
 *
 * @param server Object that the calling thread has attached.
 * @param msg In: rx_buf, rx_size. Out: words, rx_len, kind, sender, handle, tx_len.
 * @param timeout Time to wait.
 *
 * @retval 0 Received.
 * @retval -EAGAIN Timed out.
 * @retval -ECANCELED The endpoint is closed.
 * @retval -EPERM The calling thread has not attached @p server. @p msg is untouched.
 * @retval -EINVAL Called from an ISR. @p msg is untouched.
 */
__syscall int sync_ipc_recv(struct sync_ipc_server *server, struct sync_ipc_msg *msg,
			    k_timeout_t timeout);

/**
 * @brief Answer the call that msg->handle names, without blocking.
 *
 * @param server Object through which the call was received.
 * @param msg In: handle, words, tx_buf, tx_len.
 *
 * @retval 0 Answered.
 * @retval -ESRCH @p server holds no such call: the client timed out, was aborted or was answered.
 * @retval -EMSGSIZE tx_len exceeds the client's rx_size or the Kconfig limit. It still waits.
 * @retval -EPERM The calling thread has not attached @p server.
 * @retval -EINVAL Called from an ISR.
 */
__syscall int sync_ipc_reply(struct sync_ipc_server *server, const struct sync_ipc_msg *msg);

/**
 * @brief Answer a call and receive the next message, as one step.
 *
 * The outcome of the reply goes to msg->reply_status. With SYNC_IPC_NO_HANDLE there is nothing to
 * answer and reply_status is 0, so one loop serves calls, messages and notifications, and can
 * start from a zeroed message.
 *
 * @retval -EMSGSIZE The reply was too large. Nothing was received and only reply_status changed,
 *                   so the server still has the handle and can answer again.
 * @return Otherwise as sync_ipc_recv().
 */
__syscall_always_inline int sync_ipc_reply_recv(struct sync_ipc_server *server,
						struct sync_ipc_msg *msg, k_timeout_t timeout);

/**
 * @brief Get the priority that a thread runs at, with all that it has inherited.
 *
 * On a server, k_thread_priority_get() gives the base priority instead.
 *
 * @isr_ok
 */
__syscall int sync_ipc_priority_get(k_tid_t thread);

/**
 * @brief Let a user thread use sync_ipc_call(), sync_ipc_send() and sync_ipc_notify() on @p ep.
 *
 * Like the two functions below it needs supervisor mode, and does nothing without
 * CONFIG_USERSPACE. Grants end when the thread does.
 */
void sync_ipc_grant_call(struct sync_ipc_endpoint *ep, k_tid_t thread);

/** @brief Let a user thread attach @p server to @p ep, and close and initialise @p ep. */
void sync_ipc_grant_serve(struct sync_ipc_endpoint *ep, struct sync_ipc_server *server,
			  k_tid_t thread);

/** @brief Withdraw both rights. A server that is attached serves on until it detaches. */
void sync_ipc_revoke(struct sync_ipc_endpoint *ep, k_tid_t thread);

/**
 * @brief Turn direct switch on or off. It starts on. Needs supervisor mode.
 *
 * @retval 0 Done.
 * @retval -ENOTSUP CONFIG_SYNC_IPC_DIRECT_SWITCH_RUNTIME is off.
 */
int sync_ipc_direct_switch_set(bool enable);

/** @} */

/** @cond INTERNAL_HIDDEN */

/* The operations that may block. Their terms are NULL for K_FOREVER. */
int z_sync_ipc_call(struct sync_ipc_endpoint *ep, struct sync_ipc_msg *msg,
		    struct z_sync_ipc_terms *terms);
int z_sync_ipc_reply_recv(struct sync_ipc_server *server, struct sync_ipc_msg *msg,
			  struct z_sync_ipc_terms *terms);

int z_sync_ipc_call_forever(struct sync_ipc_endpoint *ep, struct sync_ipc_msg *msg);
int z_sync_ipc_reply_recv_forever(struct sync_ipc_server *server, struct sync_ipc_msg *msg);

int z_sync_ipc_call_timed(struct sync_ipc_endpoint *ep, struct sync_ipc_msg *msg,
			  k_timeout_t timeout);
int z_sync_ipc_reply_recv_timed(struct sync_ipc_server *server, struct sync_ipc_msg *msg,
				k_timeout_t timeout);

/*
 * A timeout is nearly always a constant, so the compiler makes this choice. With user mode the
 * other entry also moves the message to where every memory domain can reach it.
 */
#define Z_SYNC_IPC_IS_PLAIN(timeout)                                                               \
	(!IS_ENABLED(CONFIG_USERSPACE) && likely(K_TIMEOUT_EQ(timeout, K_FOREVER)))

static ALWAYS_INLINE int z_impl_sync_ipc_call(struct sync_ipc_endpoint *ep,
					      struct sync_ipc_msg *msg, k_timeout_t timeout)
{
	return Z_SYNC_IPC_IS_PLAIN(timeout) ? z_sync_ipc_call_forever(ep, msg)
					    : z_sync_ipc_call_timed(ep, msg, timeout);
}

static ALWAYS_INLINE int z_impl_sync_ipc_reply_recv(struct sync_ipc_server *server,
						    struct sync_ipc_msg *msg, k_timeout_t timeout)
{
	return Z_SYNC_IPC_IS_PLAIN(timeout) ? z_sync_ipc_reply_recv_forever(server, msg)
					    : z_sync_ipc_reply_recv_timed(server, msg, timeout);
}

/** @endcond */

#ifdef __cplusplus
}
#endif

#include <zephyr/syscalls/sync_ipc.h>

#endif /* HANDOFF_SYNC_IPC_H_ */
