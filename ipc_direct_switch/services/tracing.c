/* SPDX-License-Identifier: Apache-2.0 */

/* The default trace hook. A module cannot add to Zephyr's own set of hooks. */

#include <handoff/sync_ipc_tracing.h>
#include <zephyr/kernel.h>
#include <zephyr/tracing/tracing.h>
#include <zephyr/version.h>

__weak void sync_ipc_trace(enum sync_ipc_trace_event event, const void *object, intptr_t value)
{
#if defined(CONFIG_TRACING) && KERNEL_VERSION_MAJOR >= 4
	/* CTF has room for 19 characters. */
	static const char *const names[] __maybe_unused = {
		[SYNC_IPC_TRACE_CALL_ENTER] = "sync_ipc_call_enter",
		[SYNC_IPC_TRACE_CALL_EXIT] = "sync_ipc_call_exit",
		[SYNC_IPC_TRACE_SEND_ENTER] = "sync_ipc_send_enter",
		[SYNC_IPC_TRACE_SEND_EXIT] = "sync_ipc_send_exit",
		[SYNC_IPC_TRACE_RECV_ENTER] = "sync_ipc_recv_enter",
		[SYNC_IPC_TRACE_RECV_EXIT] = "sync_ipc_recv_exit",
		[SYNC_IPC_TRACE_REPLY] = "sync_ipc_reply",
		[SYNC_IPC_TRACE_NOTIFY] = "sync_ipc_notify",
		[SYNC_IPC_TRACE_SUBMIT] = "sync_ipc_submit",
	};

	sys_trace_named_event(names[event], (uint32_t)(uintptr_t)object, (uint32_t)value);
#endif
}
