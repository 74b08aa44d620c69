# SPDX-License-Identifier: Apache-2.0

# Kconfig only warns when it drops an option whose dependencies are not met. Firmware that quietly
# lacks the scheduling it asked for is worse than no firmware, so an option that a fragment names
# stops the build. Those that would only have been on by default get one line together.

include(${CMAKE_CURRENT_LIST_DIR}/refuse.cmake)

set(handoff_left_out "")

# handoff_option(<symbol> <expected> <what it needs> [<part of redirects.cmake>...])
#
# <expected> is a condition, as a list: under it, the option's absence is worth a word.
function(handoff_option symbol expected needs)
  if(CONFIG_${symbol})
    return()
  endif()
  foreach(part ${ARGN})
    if(HANDOFF_MISFIT_${part})
      set(needs "a Zephyr that Handoff recognises (${HANDOFF_MISFIT_${part}})")
    elseif(part STREQUAL hooked AND CONFIG_SYNC_IPC_PORTABLE)
      set(needs "SYNC_IPC_PORTABLE=n")
    endif()
  endforeach()

  set(named "")
  foreach(file ${merge_config_files})
    file(STRINGS ${file} lines REGEX "^(# )?CONFIG_${symbol}[= ]" ENCODING UTF-8)
    list(APPEND named ${lines})
  endforeach()
  list(POP_BACK named line)

  # The fragments do not apply to a .config that was kept, and perhaps edited in menuconfig.
  if(CREATE_NEW_DOTCONFIG AND line MATCHES "^CONFIG_${symbol}=y")
    # Otherwise the next run would start from the saved .config, without the option, and succeed.
    file(REMOVE ${DOTCONFIG})
    handoff_refuse(${symbol} "it needs ${needs}" "Change those settings, or set CONFIG_${symbol}=n")
  elseif(NOT line AND (${expected}))
    # Options that lack the same thing share one mention of it.
    list(FIND handoff_left_out "${needs}" index)
    if(index EQUAL -1)
      list(LENGTH handoff_left_out index)
      set(handoff_left_out ${handoff_left_out} "${needs}" PARENT_SCOPE)
    endif()
    set(handoff_lacking_${index} ${handoff_lacking_${index}} ${symbol} PARENT_SCOPE)
  endif()
endfunction()

set(snippet CONFIG_HANDOFF_DEFAULTS)
set(one_cpu "MULTITHREADING on one CPU (no SMP)")
if(NOT CONFIG_ARMV7_M_ARMV8_M_MAINLINE OR NOT CONFIG_MULTITHREADING)
  set(thread_mode "MULTITHREADING on ARMv7-M or ARMv8-M Mainline")
elseif(CONFIG_USE_SWITCH OR CONFIG_ARM_PAC_PER_THREAD OR NOT CONFIG_STACK_ALIGN_DOUBLE_WORD)
  set(thread_mode "STACK_ALIGN_DOUBLE_WORD, and neither USE_SWITCH nor ARM_PAC_PER_THREAD")
elseif(CONFIG_TRACING_CORE AND CONFIG_TRACING_ASYNC)
  set(thread_mode "TRACING_SYNC in place of TRACING_ASYNC")
else()
  set(thread_mode "ARMv7-M's own MPU for USERSPACE or MPU_STACK_GUARD")
endif()

handoff_option(SYNC_IPC ${snippet}
  "MULTITHREADING, SYS_CLOCK_EXISTS, and stacks that all CPUs see (no KERNEL_COHERENCE)" ipc)
if(CONFIG_SYNC_IPC)
  handoff_option(SYNC_IPC_DIRECT_SWITCH ${snippet} "${one_cpu}" hooked)
else()
  handoff_option(SYNC_IPC_DIRECT_SWITCH FALSE "SYNC_IPC and ${one_cpu}")
endif()
if(CONFIG_SYNC_IPC_DIRECT_SWITCH)
  handoff_option(SYNC_IPC_THREAD_MODE_SWITCH CONFIG_ARMV7_M_ARMV8_M_MAINLINE "${thread_mode}")
else()
  handoff_option(SYNC_IPC_THREAD_MODE_SWITCH FALSE SYNC_IPC_DIRECT_SWITCH)
endif()
handoff_option(THREAD_MODE_SWITCH ${snippet} "${thread_mode}" hooked)
handoff_option(MPU_GUARD_FAST_MOVE "${snippet};AND;CONFIG_MPU_STACK_GUARD"
  "MPU_STACK_GUARD on ARMv6-M's or ARMv7-M's own MPU, without USERSPACE" mpu)
handoff_option(SCHED_LAZY_QUEUE ${snippet} "${one_cpu}" hooked)
handoff_option(SCHED_DIRECT_SWITCH FALSE SCHED_LAZY_QUEUE)
handoff_option(SCHED_LAZY_QUEUE_CLASSIC FALSE
  "SCHED_LAZY_QUEUE, SYNC_IPC and a ready queue made of lists (not SCHED_SCALABLE)")
handoff_option(SCHED_LAZY_TIMER ${snippet} "MULTITHREADING and TICKLESS_KERNEL" timer)
handoff_option(SCHED_LAZY_TIMESLICE ${snippet} "MULTITHREADING and TIMESLICING" timer hooked)
if(CONFIG_SCHED_LAZY_TIMESLICE)
  handoff_option(SCHED_SLICE_NEEDS_RIVAL ${snippet} "${one_cpu}")
else()
  handoff_option(SCHED_SLICE_NEEDS_RIVAL FALSE SCHED_LAZY_TIMESLICE)
endif()
handoff_option(MSGQ_WORD_COPY ${snippet} MULTITHREADING msgq)
handoff_option(SCHED_WORK_COUNTERS FALSE MULTITHREADING)

set(notes "")
foreach(needs ${handoff_left_out})
  list(FIND handoff_left_out "${needs}" index)
  list(JOIN handoff_lacking_${index} ", " symbols)
  list(APPEND notes "${symbols}, for want of ${needs}")
endforeach()
if(CONFIG_HANDOFF AND CONFIG_MCUBOOT)
  message(STATUS "Handoff: left out of MCUboot")
elseif(notes)
  list(JOIN notes "; " notes)
  message(STATUS "Handoff: left out ${notes}")
endif()
