/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A hook on every IPC operation. docs/services.md is the manual.
 */

#ifndef HANDOFF_SYNC_IPC_TRACING_H_
#define HANDOFF_SYNC_IPC_TRACING_H_

#include <stdint.h>

#ifndef CONFIG_SYNC_IPC_TRACING
#error "This header needs CONFIG_SYNC_IPC_TRACING=y"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @defgroup sync_ipc_tracing Tracing
 * @ingroup sync_ipc
 * @{
 */

/** An event, with its object and its value. */
enum sync_ipc_trace_event {
	/** The endpoint, and words[0]. */
	SYNC_IPC_TRACE_CALL_ENTER,
	/** The endpoint, and the result. */
	SYNC_IPC_TRACE_CALL_EXIT,
	/** The endpoint, and words[0]. */
	SYNC_IPC_TRACE_SEND_ENTER,
	/** The endpoint, and the result. */
	SYNC_IPC_TRACE_SEND_EXIT,
	/** The server object, and 0. */
	SYNC_IPC_TRACE_RECV_ENTER,
	/** The server object, and the enum sync_ipc_kind or a negative result. */
	SYNC_IPC_TRACE_RECV_EXIT,
	/** A reply is about to be tried. The server object, and words[0]. */
	SYNC_IPC_TRACE_REPLY,
	/** The endpoint, and the bits. */
	SYNC_IPC_TRACE_NOTIFY,
	/** An asynchronous call is about to be tried. The endpoint, and words[0]. */
	SYNC_IPC_TRACE_SUBMIT,
};

/**
 * @brief Called for each event, in supervisor mode, by the thread or ISR that acts.
 *
 * The default passes it to sys_trace_named_event(). An application may define its own, which must
 * not use the IPC. No lock of the IPC is held.
 */
void sync_ipc_trace(enum sync_ipc_trace_event event, const void *object, intptr_t value);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* HANDOFF_SYNC_IPC_TRACING_H_ */
