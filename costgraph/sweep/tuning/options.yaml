# What `tune` cannot learn from a trace or from Kconfig. Symbols have no CONFIG_, and every
# pattern is a regular expression that must match a whole name.

# Options that act on the whole build, so that no line of a path names them, with the share of a
# path that each may be hoped to save. That only sets the order in which they are tried.
build_wide:
  speed:
    - {set: {SPEED_OPTIMIZATIONS: y}, share: 1}
    - {set: {LTO: y, ISR_TABLES_LOCAL_DECLARATION: y}, share: 0.9}
    - {set: {HANDOFF: y}, share: 0.5}
    - {set: {ASSERT: n}, share: 0.3}
    - {set: {SYNC_IPC_DIRECT_SWITCH: y}, share: 0.1}
    - {set: {STACK_CANARIES: n}, share: 0.1}
    - {set: {STACK_CANARIES_ALL: n}, share: 0.1}
    - {set: {STACK_CANARIES_STRONG: n}, share: 0.1}
    - {set: {OVERRIDE_FRAME_POINTER_DEFAULT: n}, share: 0.02}
    - {set: {FRAME_POINTER: n}, share: 0.05}
    - {set: {SIZE_OPTIMIZATIONS: y}, share: 0.02}
  size:
    - {set: {SIZE_OPTIMIZATIONS: y}, share: 1}
    - {set: {LTO: y, ISR_TABLES_LOCAL_DECLARATION: y}, share: 0.9}
    - {set: {SIZE_OPTIMIZATIONS_AGGRESSIVE: y}, share: 0.1}
    - {set: {ASSERT: n}, share: 0.2}
    - {set: {LOG: n}, share: 0.2}
    - {set: {MINIMAL_LIBC: y}, share: 0.1}
    - {set: {CBPRINTF_NANO: y}, share: 0.05}
    - {set: {STACK_CANARIES: n}, share: 0.05}
    - {set: {BOOT_BANNER: n}, share: 0.01}

# Macros whose code depends on a symbol that their line does not name.
macros:
  __ASSERT\w*: [ASSERT]
  CHECKIF: [RUNTIME_ERROR_CHECKS, ASSERT_ON_ERRORS]
  LOG_(HEXDUMP_)?(ERR|WRN|INF|DBG): [LOG, LOG_MODE_IMMEDIATE, LOG_SPEED]
  SYS_PORT_TRACING_\w+: [TRACING]
  K_SYSCALL_\w+|z_syscall_trap: [USERSPACE]
  K_TIMEOUT_EQ|sys_timepoint_\w+|z_add_timeout: [TIMEOUT_64BIT]
  _priq_run_\w+: [SCHED_DUMB, SCHED_SIMPLE, SCHED_SCALABLE, SCHED_MULTIQ]
  _priq_wait_\w+: [WAITQ_DUMB, WAITQ_SIMPLE, WAITQ_SCALABLE]

# Functions that come without sources, and the symbols that choose them.
libraries:
  (mem|str)\w+|.*printf|__aeabi_mem\w+: [MINIMAL_LIBC, PICOLIBC, NEWLIB_LIBC, PICOLIBC_USE_MODULE]
  __aeabi_[fd]\w+|__\w+[sd]f[23]: [FPU]

# Changing any of these trades a protection away. The first kind that matches names it, so a
# check that serves security is no mere assertion.
protections:
  security: '.*(USERSPACE|SECUR|FORTIFY|HARDEN|RANDOM|ENTROPY|CRYPT|AUTH|TRUST|PRIVACY|CHECKSUM|SIGNATURE|MITIGAT|MELTDOWN|SPECTRE|KPTI|SSBD|IBRS).*|(MBEDTLS|PSA|TFM|BT_SMP|BOOT_VALIDATE|ARM_PAC|ARM_BTI|X86_CET).*|IMG_ENABLE_IMAGE_CHECK|EXECUTE_XOR_WRITE'
  guards: '.*(GUARD|SENTINEL|CANAR|PROTECT|NULL_POINTER|WATCHDOG|WDT|SHADOW_STACK|SAFE_EXCEPTION).*|TRAP_.*|(.*_)?(MPU|MMU|PMP)(_.*)?|INIT_STACKS'
  assertions: '.*ASSERT.*|.*VALIDAT.*|.*_CHECKS?(_.*)?|.*SANITY.*|[AU]B?SAN'
  logging: '(.*_)?(LOG|DEBUG|TRACING|PRINTK|CONSOLE|BANNER|STATS|STATISTICS|DUMP|COREDUMP)(_.*)?|THREAD_(NAME|MONITOR|ANALYZER|STACK_INFO).*'

# These are there to change what is printed.
output: '(.*_)?LOG(_.*)?|BOOT_BANNER|PRINTK|THREAD_NAME'

# Other ways to do the same thing: switching these on or off gives up no feature.
equivalent: >-
  (SIZE|SPEED|NO)_OPTIMIZATIONS.*|PICOLIBC_(SIZE|SPEED)_OPTIMIZATIONS|LTO|ISR_TABLES_LOCAL_DECLARATION|(SCHED|WAITQ)_(DUMB|SIMPLE|SCALABLE|MULTIQ)|.*_OPTIMIZE(_STRING)?_FOR_(SIZE|SPEED)|PICOLIBC_FAST_STRCMP|PICOLIBC_IO_SMALL_ULTOA|SYS_HEAP_(AUTO|BIG_ONLY)|IPI_OPTIMIZE

# These inline across files. With another option, that can leave a path no calls to measure.
inlines: LTO

# With these values the symbol does nothing, and code that would start it no longer links.
idle:
  TIMESLICING: {TIMESLICE_SIZE: '0', TIMESLICE_PER_THREAD: n}

# A prompt that promises this is worth a build although its code is not on the path yet. One
# that promises speed, and switches nothing off, gives up no feature.
promises:
  speed: '(?i)(?!.*\b(size|small|unsafe|skip|without|experimental)).*\b(optimi[sz]|fast|speed up|for speed|inlin|lazy|lookup table|performance|unroll).*'
  size: '(?i).*\b(for size|small|footprint|minimal|nano|compact|reduce).*'

# Handoff's options that change how fast the kernel is, and nothing else, by the file that
# defines them.
handoff: 'kernel_ext/(sched|arch)/Kconfig.*|kernel_ext/Kconfig'

# Without these there is no firmware to measure, or the means of measuring change.
never: >-
  MULTITHREADING|SYS_CLOCK_EXISTS|XIP|SERIAL|UART_\w+|\w*CONSOLE\w*|GEN_\w+|SOC\w*|BOARD\w*|CPU_\w+|ARCH_\w+|HAS_\w+|DT_\w+|QEMU_\w+|COSTGRAPH_\w+|\w+_COUNTERS|(NO|DEBUG)_OPTIMIZATIONS|\w*_TIMER|CORTEX_M_SYSTICK\w*|EXTERNAL_\w+|\w*TEST\w*|SMP|CPP|PINCTRL|CLOCK_CONTROL\w*
