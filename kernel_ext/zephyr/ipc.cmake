# SPDX-License-Identifier: Apache-2.0

# handoff_ipc_sources(<file>...)
#
# Zephyr links every library whole but the kernel's. These files join that one, so firmware gets
# them only if it calls the IPC. They are compiled as the handoff library is.
function(handoff_ipc_sources)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  set_property(GLOBAL APPEND PROPERTY handoff_ipc_sources ${ARGN})
endfunction()

function(handoff_add_ipc_to_kernel)
  get_property(sources GLOBAL PROPERTY handoff_ipc_sources)
  target_sources(kernel PRIVATE ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_property(value TARGET handoff PROPERTY ${property})
    set_property(SOURCE ${sources} TARGET_DIRECTORY kernel APPEND PROPERTY ${property} ${value})
  endforeach()
endfunction()

# Zephyr defines its kernel target after it has read the modules.
cmake_language(DEFER DIRECTORY ${ZEPHYR_BASE} CALL handoff_add_ipc_to_kernel)

handoff_ipc_sources(boot_check.c mutexes.c priorities.c steps.c ${back_end}/timer.c)
if(CONFIG_SYNC_IPC_DIRECT_SWITCH AND CONFIG_TIMESLICING AND NOT CONFIG_SYNC_IPC_POLICY_STRICT)
  handoff_ipc_sources(../sched/shared_slice.c)
endif()
if(CONFIG_SYNC_IPC_PORTABLE)
  handoff_ipc_sources(portable/blocking.c portable/choice.c)
endif()
