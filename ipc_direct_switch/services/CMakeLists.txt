# SPDX-License-Identifier: Apache-2.0

set(headers ${CMAKE_CURRENT_LIST_DIR}/../../include/handoff)

if(CONFIG_SYNC_IPC_LEASES)
  zephyr_syscall_header(${headers}/sync_ipc_lease.h)
  handoff_ipc_sources(leases.c)
endif()

if(CONFIG_SYNC_IPC_SERVICES)
  zephyr_syscall_header(${headers}/sync_ipc_control.h ${headers}/sync_ipc_session.h)
  zephyr_library_sources(ceilings.c endpoints.c instances.c monitor.c query.c sessions.c starts.c)
  zephyr_linker_sources(ROM_SECTIONS sections.ld)
endif()

if(CONFIG_SYNC_IPC_ASYNC)
  zephyr_syscall_header(${headers}/sync_ipc_async.h)
  zephyr_library_sources(async.c)
endif()

zephyr_library_sources_ifdef(CONFIG_SYNC_IPC_PINS pins.c)

if(CONFIG_SYNC_IPC_POLL)
  zephyr_syscall_header(${headers}/sync_ipc_poll.h)
  zephyr_library_sources(poll.c)
endif()

zephyr_library_sources_ifdef(CONFIG_SYNC_IPC_SHELL shell.c)
zephyr_library_sources_ifdef(CONFIG_SYNC_IPC_TRACING tracing.c)

# Zephyr would not generate the system calls of an option that is turned on in a used build folder.
set(options "${CONFIG_SYNC_IPC_LEASES}/${CONFIG_SYNC_IPC_SERVICES}/${CONFIG_SYNC_IPC_ASYNC}/${CONFIG_SYNC_IPC_POLL}")
if(NOT options STREQUAL "${HANDOFF_SYSCALL_OPTIONS}")
  set(HANDOFF_SYSCALL_OPTIONS ${options} CACHE INTERNAL "")
  file(REMOVE ${CMAKE_BINARY_DIR}/zephyr/include/generated/zephyr/syscall_list.h)
endif()
