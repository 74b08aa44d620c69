# SPDX-License-Identifier: Apache-2.0

zephyr_syscall_header(${CMAKE_CURRENT_LIST_DIR}/../include/handoff/sync_ipc.h)
zephyr_linker_sources(DATA_SECTIONS sections.ld)

handoff_ipc_sources(alarm.c api.c boot.c clients.c control.c entries.c lifetime.c rendezvous.c
  rights.c ring.c slow_path.c transfer.c waits.c)
if(CONFIG_SIZE_OPTIMIZATIONS AND CONFIG_SYNC_IPC_FAST_PATH)
  # For size, a compiler ignores which branches are likely, and lays the fast path out in jumps.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${ZEPHYR_BASE}]]
    CALL set_property SOURCE [[${CMAKE_CURRENT_LIST_DIR}/api.c]] TARGET_DIRECTORY kernel
    APPEND PROPERTY COMPILE_OPTIONS $<TARGET_PROPERTY:compiler,optimization_speed>)")
endif()
if(CONFIG_USERSPACE)
  handoff_ipc_sources(domains.c syscalls.c)
endif()
if(CONFIG_COSTGRAPH_TABLE AND CONFIG_SYNC_IPC_DIRECT_SWITCH_RUNTIME)
  zephyr_library_sources(cost_setting.c)
endif()

add_subdirectory(services)
