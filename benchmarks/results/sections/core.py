"""The core benchmarks: the one place where their current figures stand."""

from collections.abc import Mapping, Sequence

from costgraph.model import INSTRUCTIONS

from ..data import BOARD, Data, NotMeasured
from ..parts import Bars, Result, Table, extremes, listed, number, relative
from ..stages import stage_panel, stage_table

TITLE = "Core benchmarks"
INTRO = """
`stock` is Zephyr alone, and `handoff` has the snippet. `fs` and `ds` are the full scheduler and
direct switch, `eq` and `lq` the eager and the lazy ready queue. A build has `-O2` and no time
slices, except that `_default` has `-Os` and 20 ms slices, and `_product` also thread-local storage
and a stack guard, as firmware ships. `_user` has user mode.
"""

VARIANTS = ("fs_eq", "fs_lq", "ds_eq", "ds_lq")
CONFIGS = ("stock", *VARIANTS, "portable", "stock_default", "lazy_slice_default", "ds_lq_default")
USER_CONFIGS = ("stock_user", "ds_lq_user")
SHIPPED = "handoff_product"
PRODUCT_CONFIGS = ("stock_product", SHIPPED)
TUNED_CONFIGS = ("stock", "handoff")
IPC = "message_passing.sync_ipc"
MSGQ = "message_passing.msgq"
MUTEX = "message_passing.mutex"
KERNEL_PATHS = ("context_switch", "semaphore_ping", "dispatch_latency")
WORKLOADS = (
    *("cooperative", "preemptive", "interrupt", "interrupt_preemption", "message"),
    *("synchronization", "memory", "sem_ping", "sem_ping_timed", "queue_rpc", "mutex"),
    *("isr_wake", "sleep", "sporadic_rpc"),
)
# In the order of WORKLOADS. They are not part of the reference: see the experiment's method.
OTHER_KERNELS = {
    "ThreadX": (147, 5 * 333, 115, 424, 187, 84, 99, 531, 599, 686, 213, 475),
    "FreeRTOS": (138, 5 * 489, 205, 612, 338, 212, None, 1310, 1352, 1556, 268, 1090),
}
STOCK_MECHANISMS = {"mbox": "k_mbox", "msgq": "two k_msgq", "sem": "two k_sem"}
PRIMITIVES = (
    IPC,
    f"{IPC}.typed",
    f"{IPC}.lease",
    *(f"message_passing.{mechanism}" for mechanism in STOCK_MECHANISMS),
    MUTEX,
    *KERNEL_PATHS,
    "dispatch_latency.notify",
)
CASES = {
    "": "higher-priority server",
    ".equal": "equal priority",
    ".inherit": "lower-priority server",
    ".timeout": "with a timeout",
    ".bulk": "256 bytes each way",
    ".user": "user mode, across domains",
}
BOARDS = (BOARD, "qemu_riscv32", "qemu_cortex_a53")
NRF = "nrf52840dk/nrf52840"
PRODUCT_BOARDS = {
    BOARD: "Cortex-M3",
    NRF: "nRF52840",
    "mps2/an521/cpu0": "Cortex-M33",
}
PRODUCT_PATHS = {
    "IPC, with a timeout": (SHIPPED, f"{IPC}.timeout"),
    "IPC, without one": (SHIPPED, IPC),
    "two k_msgq, same build": (SHIPPED, f"{MSGQ}.timeout"),
    "two k_msgq, stock": ("stock_product", f"{MSGQ}.timeout"),
    "IPC from idle, with the sleep": (SHIPPED, f"{IPC}.from_idle"),
    "two k_msgq from idle, same build": (SHIPPED, f"{MSGQ}.from_idle"),
    "two k_msgq from idle, stock": ("stock_product", f"{MSGQ}.from_idle"),
    "k_mutex, same build": (SHIPPED, MUTEX),
    "interrupt to thread, notify": (SHIPPED, "dispatch_latency.notify"),
    "interrupt to thread, stock k_sem": ("stock_product", "dispatch_latency"),
}


def ratio(new: float, old: float) -> str:
    return f"{new / old:.2f}"


def _matrix(data: Data, configs: Sequence[str], board: str) -> Table:
    return Table(
        [f"`{board}`", *(f"`{config}`" for config in configs)],
        [[f"`{p}`", *(data.get(config, p, board) for config in configs)] for p in PRIMITIVES],
    )


def _round_trips(data: Data, variants: Sequence[str], suffix: str = "") -> Mapping[str, float]:
    stock = {
        label: data.value(f"stock{suffix}", f"message_passing.{mechanism}")
        for mechanism, label in STOCK_MECHANISMS.items()
    }
    return stock | {f"IPC, {name}": data.value(name + suffix, IPC) for name in variants}


def without_ipc(data: Data, stock: str, changed: str) -> dict[str, float]:
    """Of all that does not use the IPC: its cost under `changed`, as a share of `stock`'s."""
    traced = [name for name, figure in data.primitives(stock).items() if figure.stages]
    return {n: data.value(changed, n) / data.value(stock, n) for n in traced or KERNEL_PATHS}


def primitives(data: Data) -> Result:
    builds = {"built for speed": TUNED_CONFIGS, "as firmware ships": PRODUCT_CONFIGS}
    costs = {
        config: {name: data.value(config, f"kernel.{name}") for name in WORKLOADS}
        for pair in builds.values()
        for config in pair
    }

    def cells(name: str, stock: str, handoff: str) -> list[str | float]:
        before, after = costs[stock][name], costs[handoff][name]
        return [before, after, ratio(after, before)]

    header = [cell for pair in builds.values() for cell in (*(f"`{c}`" for c in pair), "ratio")]
    rows = [
        [f"`{name}`", *(cell for pair in builds.values() for cell in cells(name, *pair))]
        for name in WORKLOADS
    ]
    return Result(
        method="Firmware that never calls the IPC, without and with the snippet.",
        panels=[
            Bars(title, data.unit, {config: costs[config] for config in pair})
            for title, pair in builds.items()
        ],
        tables=[Table(["`kernel.`", *header], rows)],
        paper="",
        finding=" ".join(
            f"{title.capitalize()}, the snippet {extremes(without_ipc(data, *pair))}."
            for title, pair in builds.items()
        )
        + " That counts the core benchmarks without the IPC, and is no bound.",
    )


def other_kernels(data: Data) -> Result:
    if data.unit == INSTRUCTIONS:
        raise NotMeasured(f"the cycles of `{TUNED_CONFIGS[1]}`")
    theirs = {k: dict(zip(WORKLOADS, costs, strict=False)) for k, costs in OTHER_KERNELS.items()}
    ours = {name: data.value(TUNED_CONFIGS[1], f"kernel.{name}") for name in theirs["ThreadX"]}
    sentences = []
    for kernel, costs in theirs.items():
        ratios = {name: ours[name] / cost for name, cost in costs.items() if cost}
        best, worst = min(ratios, key=ratios.__getitem__), max(ratios, key=ratios.__getitem__)
        sentences.append(
            f"Handoff takes from {ratios[best]:.2f} (`{best}`) to {ratios[worst]:.2f} (`{worst}`) "
            f"times the cycles of {kernel}."
        )
    rows = [[f"`{n}`", cost, *(costs[n] for costs in theirs.values())] for n, cost in ours.items()]
    return Result(
        method=(
            "ThreadX 6.4.2 (checks off, inline paths on) and FreeRTOS 11.1 ran the same workloads "
            "once, at `-O2` without a tick or a guard. `scripts/reference` does not rerun them. A "
            "simpler table timed them, which gives stock Zephyr 1% to 7% more cycles than the "
            "model does, so the ratios favour Handoff by about that much."
        ),
        panels=[],
        tables=[Table(["`kernel.`", f"`{TUNED_CONFIGS[1]}`", *theirs], rows)],
        paper="",
        finding=" ".join(sentences),
    )


def product(data: Data) -> Result:
    costs = {
        cpu: {path: data.value(*where, board) for path, where in PRODUCT_PATHS.items()}
        for board, cpu in PRODUCT_BOARDS.items()
        if board == BOARD or data.primitives(SHIPPED, board)
    }
    m3 = costs[PRODUCT_BOARDS[BOARD]]
    call, idle = m3["IPC, with a timeout"], m3["IPC from idle, with the sleep"]
    finding = (
        f"On the Cortex-M3, a call with a timeout takes {number(call)} {data.unit}: "
        f"{relative(call, m3['two k_msgq, same build'])} two `k_msgq` in the same build, and "
        f"{relative(call, m3['k_mutex, same build'])} a mutex. From idle it takes "
        f"{relative(idle, m3['two k_msgq from idle, same build'])} the two `k_msgq`."
    )
    if data.unit != INSTRUCTIONS and data.primitives(SHIPPED, NRF):
        warm, cold = (data.value(SHIPPED, f"{IPC}.timeout", NRF, s) for s in ("us", "cold_us"))
        finding += (
            f" On the nRF52840 the call takes {number(warm)} µs, or {number(cold)} µs with a cold "
            "cache."
        )
    return Result(
        method=(
            f"`{SHIPPED}`, or `stock_product` where it says stock. The Cortex-M33 guards stacks "
            "with its limit register, and the others with the MPU. With the mutex there is no "
            "server: the client does the work itself."
        ),
        panels=[Bars("As firmware ships", data.unit, costs)],
        tables=[
            Table(["path", *costs], [[p, *(on[p] for on in costs.values())] for p in PRODUCT_PATHS])
        ],
        paper="",
        finding=finding,
    )


def matrix(data: Data) -> Result:
    ipc, msgq = data.value("ds_lq", IPC), data.value("stock", MSGQ)
    full, portable = (data.value(config, IPC) for config in ("fs_eq", "portable"))
    others = extremes(without_ipc(data, "stock", "ds_lq"))
    lazy_slice = extremes(without_ipc(data, "stock_default", "lazy_slice_default"))
    fast, small = (
        _round_trips(data, [*VARIANTS, "portable"]),
        _round_trips(data, ["ds_lq"], "_default"),
    )
    return Result(
        method="A round trip takes four words to a higher-priority server, and four back.",
        panels=[
            Bars("Round trip, -O2, no time slices", data.unit, {"": fast}),
            Bars("Round trip, -Os, 20 ms slices", data.unit, {"": small}),
        ],
        tables=[_matrix(data, CONFIGS, BOARD)],
        paper="",
        finding=(
            f"Under `ds_lq` a round trip takes {number(ipc)} {data.unit}, {relative(ipc, msgq)} "
            f"two `k_msgq` under `stock`. Under `fs_eq` it takes {relative(full, msgq)} those, and "
            f"under `portable` {relative(portable, msgq)} those. In code that does no IPC, "
            f"`ds_lq` {others}. The lazy slice alone {lazy_slice}."
        ),
    )


def cases(data: Data) -> Result:
    rows: list[list[str | float | None]] = []
    bars: dict[str, dict[str, float]] = {"two k_msgq, stock": {}, "IPC, ds_lq": {}}
    ratios = {}
    for case, label in CASES.items():
        suffix = "_user" if case == ".user" else ""
        ipc = data.value(f"ds_lq{suffix}", IPC + case)
        msgq = data.value(f"stock{suffix}", MSGQ + case)
        rest = [data.get(f"stock{suffix}", f"message_passing.{m}{case}") for m in ("mbox", "sem")]
        name = f"{label} (`{case}`)" if case else label
        rows.append([name, ipc, msgq, *rest, ratio(ipc, msgq)])
        bars["two k_msgq, stock"][label], bars["IPC, ds_lq"][label] = msgq, ipc
        ratios[label] = ipc / msgq
    best, worst = min(ratios, key=ratios.__getitem__), max(ratios, key=ratios.__getitem__)
    return Result(
        method=(
            "IPC under `ds_lq` beside Zephyr's own mechanisms under `stock`, with the `_user` "
            "builds for the last row. Semaphores copy nothing: both threads use one buffer."
        ),
        panels=[Bars("Round trip by case", data.unit, bars)],
        tables=[Table(["case", "IPC", "`k_msgq`", "`k_mbox`", "`k_sem`", "IPC / `k_msgq`"], rows)],
        paper="",
        finding=(
            f"IPC takes from {ratios[best]:.2f} ({best}) to {ratios[worst]:.2f} ({worst}) of two "
            "`k_msgq`. An interrupt reaches its thread in "
            f"{number(data.value('ds_lq', 'dispatch_latency.notify'))} {data.unit} through "
            f"`sync_ipc_notify`, and in {number(data.value('stock', 'dispatch_latency'))} through "
            "`k_sem` under `stock`."
        ),
    )


def stages(data: Data) -> Result:
    figures = {"k_msgq, stock": data.traced("stock", MSGQ)}
    figures |= {f"IPC, {variant}": data.traced(variant, IPC) for variant in VARIANTS}
    slow, fast = figures["IPC, fs_eq"].stages, figures["IPC, ds_lq"].stages
    saved = {stage: cost - fast.get(stage, 0) for stage, cost in slow.items()}
    largest = sorted(saved, key=lambda stage: -saved[stage])[:3]
    grown = {stage: cost - slow.get(stage, 0) for stage, cost in fast.items()}
    losses = [f"`{stage}` by {number(more)}" for stage, more in grown.items() if more > 0]
    return Result(
        method="One round trip, [by stage](measuring.md#stages).",
        panels=[stage_panel("Round trip by stage", figures)],
        tables=[stage_table(figures)],
        paper="",
        finding="From `fs_eq` to `ds_lq`, these stages shrink most: "
        + listed(f"`{stage}` by {number(saved[stage])}" for stage in largest)
        + (f". These grow: {listed(losses)}." if losses else ". None grows."),
    )


def spread(data: Data) -> Result:
    statistics = ("min", "median", "p99", "max")
    subjects = [("ds_lq", IPC), ("stock", MSGQ)]
    subjects += [(config, path) for path in KERNEL_PATHS for config in ("stock", "ds_lq")]
    rows: list[list[str | float | None]] = [
        [f"`{p}`", f"`{config}`", *(data.value(config, p, stat=stat) for stat in statistics)]
        for config, p in subjects
    ]
    tails = {
        f"`{p}` under `{c}`": data.value(c, p, stat="max") / data.value(c, p) for c, p in subjects
    }
    longest = max(tails, key=tails.__getitem__)
    return Result(
        method="Instructions, over all timed iterations. A maximum may include a timer interrupt.",
        panels=[],
        tables=[Table(["primitive", "configuration", *statistics], rows)],
        paper="",
        finding=f"The widest is {longest}: its maximum is {tails[longest]:.1f} times its median.",
    )


def boards(data: Data) -> Result:
    ipc = {board: data.value("ds_lq", IPC, board) for board in BOARDS}
    msgq = {board: data.value("stock", MSGQ, board) for board in BOARDS}
    tables = [
        _matrix(data, [config for config in CONFIGS if data.primitives(config, board)], board)
        for board in BOARDS[1:]
    ]
    return Result(
        method="Instructions on RISC-V and AArch64, which have no timing model.",
        panels=[Bars("Round trip", "instructions", {"two k_msgq, stock": msgq, "IPC, ds_lq": ipc})],
        tables=tables,
        paper="",
        finding="As a share of two `k_msgq`, the round trip takes "
        + listed(f"{ratio(ipc[board], msgq[board])} on `{board}`" for board in BOARDS)
        + ".",
    )


def sizes(data: Data) -> Result:
    added = data.value("ds_lq_default", "rom") - data.value("stock_default", "rom")
    rows: list[list[str | float | None]] = [
        [label, *(data.value(config, size) for config in CONFIGS)]
        for size, label in (("rom", "ROM"), ("ram", "RAM"))
    ]
    return Result(
        method="Of the whole benchmark image.",
        panels=[],
        tables=[Table(["bytes", *(f"`{config}`" for config in CONFIGS)], rows)],
        paper="",
        finding=(
            f"At `-Os` the image grows by {number(added)} bytes of ROM. That includes the IPC "
            "benchmarks themselves, which `stock` leaves out."
        ),
    )


EXPERIMENTS = {
    "Zephyr's own primitives": primitives,
    "Against other kernels": other_kernels,
    "As firmware ships": product,
    "All configurations": matrix,
    "Round trip by case": cases,
    "Round trip by stage": stages,
    "Spread": spread,
    "Other boards": boards,
    "Image size": sizes,
}
