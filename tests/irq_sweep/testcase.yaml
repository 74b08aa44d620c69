common:
  tags: irq_sweep
  timeout: 1200
tests:
  handoff.irq_sweep.product:
    extra_overlay_confs: [../../benchmarks/conf/stock_product.conf, services.conf]
    extra_configs: [CONFIG_HANDOFF=y]
    platform_allow: &guarded [mps2/an385, mps2/an521/cpu0]
    integration_platforms: *guarded
  handoff.irq_sweep.ds_lq:
    extra_overlay_confs: [../../benchmarks/conf/ds_lq.conf]
    platform_allow: &both [mps2/an385, qemu_riscv32]
    integration_platforms: *both
  handoff.irq_sweep.fs_eq:
    platform_allow: &cortex_m [mps2/an385]
    integration_platforms: *cortex_m
    extra_overlay_confs: [../../benchmarks/conf/fs_eq.conf]
  handoff.irq_sweep.portable:
    platform_allow: *cortex_m
    integration_platforms: *cortex_m
    tags: portable
    extra_overlay_confs: [../../benchmarks/conf/portable.conf, services.conf]
  handoff.irq_sweep.zero_latency:
    platform_allow: *cortex_m
    integration_platforms: *cortex_m
    extra_args: EXTRA_CONF_FILE=zero_latency.conf
  handoff.irq_sweep.zero_latency.timeout_32bit:
    platform_allow: *cortex_m
    integration_platforms: *cortex_m
    extra_args: EXTRA_CONF_FILE=zero_latency.conf
    extra_configs: [CONFIG_TIMEOUT_64BIT=n]
  handoff.irq_sweep.smp:
    platform_allow: &two_cpus [qemu_riscv64/qemu_virt_riscv64/smp]
    integration_platforms: *two_cpus
    extra_overlay_confs: [services.conf, two_cpus.conf]
    extra_configs: [CONFIG_HANDOFF=y]
  handoff.irq_sweep.portable.smp:
    tags: portable
    platform_allow: *two_cpus
    integration_platforms: *two_cpus
    extra_overlay_confs: [../../benchmarks/conf/portable.conf, services.conf, two_cpus.conf]
