# What `costgraph check` holds the benchmarks to. The format is in docs/formats.md. The ceiling on
# ROM is in tests/build, which can leave the benchmarks' own code out.
version: 1
budgets:
  # Estimated cycles. Zephyr's own primitives with the snippet, built for speed:
  - &tuned
    name: Built for speed
    board: mps2/an385
    config: handoff
    unit: cycles
    primitive: kernel.cooperative
    at_most: 150
  - {<<: *tuned, primitive: kernel.preemptive, at_most: 1175}
  - {<<: *tuned, primitive: kernel.interrupt, at_most: 172}
  - {<<: *tuned, primitive: kernel.interrupt_preemption, at_most: 392}
  - {<<: *tuned, primitive: kernel.message, at_most: 230}
  - {<<: *tuned, primitive: kernel.synchronization, at_most: 109}
  - {<<: *tuned, primitive: kernel.memory, at_most: 120}
  - {<<: *tuned, primitive: kernel.sem_ping, at_most: 500}
  # The target of 700 is missed (docs/limits.md). This only shows growth.
  - {<<: *tuned, primitive: kernel.sem_ping_timed, at_most: 735}
  - {<<: *tuned, primitive: kernel.queue_rpc, at_most: 680}
  - {<<: *tuned, primitive: kernel.mutex, at_most: 150}
  - {<<: *tuned, primitive: kernel.isr_wake, at_most: 550}
  - {<<: *tuned, primitive: kernel.sleep, at_most: 1520}
  - {<<: *tuned, primitive: kernel.sporadic_rpc, at_most: 2250}

  # The same as firmware ships:
  - &product
    name: As firmware ships
    board: mps2/an385
    config: handoff_product
    unit: cycles
    primitive: kernel.cooperative
    at_most: 400
  - {<<: *product, primitive: kernel.preemptive, at_most: 1850}
  - {<<: *product, primitive: kernel.interrupt, at_most: 170}
  - {<<: *product, primitive: kernel.interrupt_preemption, at_most: 570}
  - {<<: *product, primitive: kernel.message, at_most: 260}
  - {<<: *product, primitive: kernel.synchronization, at_most: 103}
  - {<<: *product, primitive: kernel.memory, at_most: 131}
  - {<<: *product, primitive: kernel.sem_ping, at_most: 650}
  - {<<: *product, primitive: kernel.sem_ping_timed, at_most: 900}
  - {<<: *product, primitive: kernel.queue_rpc, at_most: 900}
  - {<<: *product, primitive: kernel.mutex, at_most: 166}
  - {<<: *product, primitive: kernel.isr_wake, at_most: 730}
  - {<<: *product, primitive: kernel.sleep, at_most: 1900}
  - {<<: *product, primitive: kernel.sporadic_rpc, at_most: 2900}

  # A request and its reply:
  - {<<: *tuned, primitive: message_passing.sync_ipc, at_most: 360}
  - {<<: *tuned, primitive: message_passing.sync_ipc.timeout, at_most: 560}
  - {<<: *product, primitive: message_passing.sync_ipc, at_most: 410}
  - {<<: *product, primitive: message_passing.sync_ipc.timeout, at_most: 635}
  - {<<: *product, primitive: message_passing.sync_ipc.from_idle, at_most: 4000}

  # The rest are in instructions.
  - name: Round trip
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock, primitive: message_passing.msgq}
    at_most: 0.49

  - name: Round trip against semaphores, which copy nothing
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock, primitive: message_passing.sem}
    below: 1

  - name: Round trip on other architectures
    board: [qemu_riscv32, qemu_cortex_a53]
    config: ds_lq
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock, primitive: message_passing.msgq}
    at_most: 0.53

  - name: Round trip at -Os with time slices
    board: mps2/an385
    config: ds_lq_default
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock_default, primitive: message_passing.msgq}
    at_most: 0.2

  - name: Equal priorities
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.equal
    ratio_to: {config: stock, primitive: message_passing.msgq.equal}
    at_most: 0.5

  - name: Server that inherits
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.inherit
    ratio_to: {config: stock, primitive: message_passing.msgq.inherit}
    at_most: 0.5

  - name: Call with a timeout
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.timeout
    ratio_to: {config: stock, primitive: message_passing.msgq.timeout}
    below: 1

  - name: 256 bytes each way
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.bulk
    ratio_to:
      - {config: stock, primitive: message_passing.msgq.bulk}
      - {config: stock, primitive: message_passing.mbox.bulk}
    at_most: 0.5

  - name: Across memory domains
    board: mps2/an385
    config: ds_lq_user
    primitive: message_passing.sync_ipc.user
    ratio_to: {config: stock_user, primitive: message_passing.msgq.user}
    at_most: 0.6

  - name: Interrupt to server
    board: mps2/an385
    config: ds_lq
    primitive: dispatch_latency.notify
    ratio_to: {config: stock, primitive: dispatch_latency}
    below: 1

  - name: Code that does no IPC
    board: mps2/an385
    config: ds_lq
    primitive: [context_switch, semaphore_ping, dispatch_latency]
    ratio_to: stock
    at_most: 1.05

  - name: RAM of a thread that does no IPC
    board: mps2/an385
    config: ds_lq
    primitive: thread_size
    minus: stock
    at_most: 0

  - name: As firmware ships, with a timeout and a stack limit register
    board: mps2/an521/cpu0
    config: handoff_product
    primitive: message_passing.sync_ipc.timeout
    unit: instructions
    at_most: 370

  - name: As firmware ships, with a timeout and an MPU guard
    board: mps2/an385
    config: ds_lq_product
    primitive: message_passing.sync_ipc.timeout
    unit: instructions
    at_most: 385

  - name: As firmware ships, with a stack limit register
    board: mps2/an521/cpu0
    config: handoff_product
    primitive: message_passing.sync_ipc
    unit: instructions
    at_most: 255

  - name: As firmware ships, with an MPU guard
    board: mps2/an385
    config: ds_lq_product
    primitive: message_passing.sync_ipc
    unit: instructions
    at_most: 275

  - name: Interrupt to server as firmware ships
    board: mps2/an385
    config: ds_lq_product
    primitive: dispatch_latency.notify
    ratio_to: {config: stock_product, primitive: dispatch_latency}
    at_most: 0.6

  - name: Context switch with the lazy slice
    board: mps2/an385
    config: lazy_slice_default
    primitive: context_switch
    ratio_to: stock_default
    at_most: 0.4

  - name: Semaphore ping with the lazy slice
    board: mps2/an385
    config: lazy_slice_default
    primitive: semaphore_ping
    ratio_to: stock_default
    at_most: 0.45

  - name: Laboratory round trip
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc
    unit: instructions
    at_most: 230

  - name: Laboratory round trip in user mode
    board: mps2/an385
    config: ds_lq_user
    primitive: message_passing.sync_ipc.user
    unit: instructions
    at_most: 850

  - name: Round trip without direct switch
    board: mps2/an385
    config: fs_eq
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock, primitive: message_passing.msgq}
    at_most: 0.8

  - name: Round trip on the portable back end
    board: mps2/an385
    config: portable
    primitive: message_passing.sync_ipc
    ratio_to: {config: stock, primitive: message_passing.msgq}
    at_most: 1.5

  - name: Rhealstone components
    board: mps2/an385
    config: rhealstone.ds_lq
    primitive:
      - task_switch
      - preemption
      - interrupt_latency
      - semaphore_shuffle
      - message_latency
    ratio_to: rhealstone.stock
    at_most: 1.05

  # The target of 1.05 is missed (docs/limits.md). This only shows growth.
  - name: A contended mutex, which the IPC observes
    board: mps2/an385
    config: rhealstone.ds_lq
    primitive: deadlock_break
    ratio_to: rhealstone.stock
    at_most: 1.31

  - name: System workload with equal clients
    board: mps2/an385
    config: haertig.ds_lq
    primitive: workload.equal.sync_ipc
    ratio_to: {config: haertig.stock, primitive: workload.equal.msgq}
    at_most: 1.02

  - name: A page by lease
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.lease
    unit: instructions
    at_most: 2500

  # At -Os the C library copies by bytes, so this fails if the IPC's copy ever calls it.
  - name: A page by lease, built for size
    board: [mps2/an385, qemu_riscv32]
    config: ds_lq_default
    primitive: message_passing.sync_ipc.lease
    ratio_to: {config: ds_lq}
    at_most: 1.25

  - name: Masking during a lease's copy
    board: mps2/an385
    config: masking.ds_lq
    primitive: [lease.aligned, lease.offset, lease.unaligned]
    measure: masked
    unit: instructions
    at_most: 450

  - name: What types add to a call
    board: mps2/an385
    config: ds_lq
    primitive: message_passing.sync_ipc.typed
    minus: {primitive: message_passing.sync_ipc}
    at_most: 25

  - name: A call with an unaligned buffer
    board: mps2/an385
    config: masking.ds_lq
    primitive: call.unaligned
    measure: masked
    unit: instructions
    at_most: 450

  - name: Masking among 16 threads
    board: mps2/an385
    config: masking.ds_lq
    primitive: [timeouts.16, close.16, recv.16]
    measure: masked
    ratio_to: {primitive: k_sem_timeouts.16}
    at_most: 2

  # Its longest stretch starts Zephyr's timer, which k_sem_timeouts.16 has done before its window.
  - name: Masking by a mutex that times out, beside 16 servers
    board: mps2/an385
    config: masking.ds_lq
    primitive: mutex_timeout.16
    measure: masked
    ratio_to: {primitive: k_sem_timeout}
    at_most: 2

  - name: Masking among 64 threads
    board: mps2/an385
    config: masking.ds_lq
    primitive: [timeouts.64, mutex_timeout.64, close.64, recv.64]
    measure: masked
    ratio_to: {primitive: k_sem_timeouts.64}
    at_most: 2

  - name: Masking among 500 threads
    board: mps2/an385
    config: masking.ds_lq
    primitive: [timeouts.500, mutex_timeout.500, close.500, recv.500]
    measure: masked
    ratio_to: {primitive: k_sem_timeouts.500}
    at_most: 2

  # Linear growth gives 7.8 and quadratic 61. The hash table of servers adds a little as it fills.
  - name: Masking along a chain, by a call
    board: mps2/an385
    config: masking.ds_lq
    primitive: chain_call.500
    measure: masked
    ratio_to: {primitive: chain_call.64}
    at_most: 10

  - name: Masking along a chain, by an abort
    board: mps2/an385
    config: masking.ds_lq
    primitive: chain_abort.500
    measure: masked
    ratio_to: {primitive: chain_abort.64}
    at_most: 10

  - name: Masking by a call that raises a pool
    board: mps2/an385
    config: masking.ds_lq
    primitive: pool_call.500
    measure: masked
    ratio_to: {primitive: pool_call.64}
    at_most: 7.9
