# SPDX-License-Identifier: Apache-2.0

# Zephyr reads this before Kconfig, which has to know which parts of redirects.cmake fit.

include(${CMAKE_CURRENT_LIST_DIR}/../../kernel_ext/zephyr/redirect.cmake)

handoff_check_redirects()

set(handoff_verdicts "")
set(handoff_parts hooked ipc timer mpu msgq)
set(handoff_symbols SCHED IPC TIMER MPU MSGQ)
foreach(row IN ZIP_LISTS handoff_parts handoff_symbols)
  if(HANDOFF_MISFIT_${row_0})
    string(APPEND handoff_verdicts "config HANDOFF_${row_1}_UNRECOGNISED\n\tdefault y\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT ${KCONFIG_BINARY_DIR}/Kconfig.handoff CONTENT "${handoff_verdicts}")
