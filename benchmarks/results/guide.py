"""Which options suit which firmware. Advice that turns on a figure is computed from it."""

from dataclasses import replace
from statistics import geometric_mean

from costgraph.model import INSTRUCTIONS

from .data import Data
from .parts import effect, extremes, listed, number, relative
from .sections import core, haertig, krishnamurthy

TITLE = "Which options to switch on"


def _no_requests(data: Data) -> str:
    ratios = core.without_ipc(data, *core.PRODUCT_CONFIGS)
    advice = "Use `-S handoff`" if geometric_mean(ratios.values()) < 1 else "Leave Handoff off"
    return f"{advice}. As firmware ships, the snippet {extremes(ratios)}."


def _shared_data(data: Data) -> str:
    mutex = data.value(core.SHIPPED, core.MUTEX)
    call = data.value(core.SHIPPED, f"{core.IPC}.timeout")
    return (
        f"{'Use a plain `k_mutex`' if mutex <= call else 'A plain `k_mutex` is enough'}. As "
        f"firmware ships, a free mutex takes {number(mutex)} {data.unit}, {relative(mutex, call)} "
        "a call. Use a server where the service needs its own memory domain or stack, must answer "
        "interrupts too, or must survive a client that dies in the middle of a request."
    )


def _frequent_requests(data: Data) -> str:
    costs = {variant: data.value(variant, core.IPC) for variant in core.VARIANTS}
    best = min(costs, key=costs.__getitem__)
    options = ["`SYNC_IPC`"]
    options += ["`SYNC_IPC_DIRECT_SWITCH`"] if best.startswith("ds") else []
    options += ["`SCHED_LAZY_QUEUE`"] if best.endswith("lq") else []
    counted = replace(data, unit=INSTRUCTIONS)
    workload = haertig.workload_costs(counted, "ranked")
    msgq = data.value("stock", core.MSGQ)
    return (
        f"Use the snippet, or only {listed(options)}. A request then takes "
        f"{number(costs[best])} {data.unit}, {relative(costs[best], msgq)} "
        f"two `k_msgq`. Over [a whole workload](studies.md#a-system-workload), that "
        f"{effect(workload[f'IPC, {best}'], workload['k_msgq'])} in instructions."
    )


def _rare_requests(data: Data) -> str:
    alone = data.value("fs_eq", core.IPC)
    saved = alone - data.value("ds_lq", core.IPC)
    others = (
        f"save under 1% of the CPU once requests are {number(100 * saved)} {data.unit} apart"
        if saved > 0
        else "save nothing more"
    )
    return (
        "`SYNC_IPC` alone gives priority inheritance and defined failures, also with SMP. "
        f"Its round trip takes {number(alone)} {data.unit}, "
        f"{relative(alone, data.value('stock', core.MSGQ))} two `k_msgq`. Direct switch and the "
        f"lazy queue {others}."
    )


def _equal_threads(data: Data) -> str:
    full, direct = (data.value(f"shin.{v}", "send.busy.200") for v in ("fs_eq", "ds_lq"))
    return (
        "Switch on direct switch with its default policy, `SYNC_IPC_POLICY_PRIORITY`. Among 200 "
        f"busy equals a message arrives in {number(direct)} {data.unit}, against {number(full)} "
        "through the scheduler."
    )


def _equal_clients(data: Data) -> str:
    costs = haertig.workload_costs(data, "equal")
    best = min(haertig.VARIANTS, key=lambda variant: costs[f"IPC, {variant}"])
    ipc, msgq = costs[f"IPC, {best}"], costs["k_msgq"]
    advice = (
        "Give the clients priorities of their own, or stay with `k_msgq`."
        if ipc > msgq
        else f"Use `benchmarks/conf/{best}.conf`."
    )
    return (
        f"{advice} A client that is answered must wait behind its equals here. On the system "
        f"workload the best variant, `{best}`, {effect(ipc, msgq)} against `k_msgq`."
    )


def _hard_real_time(data: Data) -> str:
    bounded, classic = (
        data.value(f"elphinstone.{v}", "pass.blocked.200") for v in ("ds_lq", "classic")
    )
    return (
        "Use the bounded lazy queue, and `SYNC_IPC_POLICY_STRICT` if the run order among equals "
        "matters. Never ship policy always or the classic queue: with 200 blocked threads a "
        f"classic pass takes {number(classic)} {data.unit}, and a bounded one {number(bounded)}."
    )


def _isolation(data: Data) -> str:
    ipc = data.value("ds_lq_user", f"{core.IPC}.user")
    msgq = data.value("stock_user", f"{core.MSGQ}.user")
    switch = krishnamurthy.stacking_costs(data)["USERSPACE"]
    return (
        f"Add `USERSPACE`. A request across memory domains takes {number(ipc)} "
        f"instructions, {relative(ipc, msgq)} two `k_msgq`. User mode "
        f"{effect(1 + switch, 1)} on every context switch, so isolate only where it buys safety."
    )


ADVICE = {
    "No requests between threads": _no_requests,
    "Threads that trust each other and share data or a driver": _shared_data,
    "Frequent requests to drivers and services": _frequent_requests,
    "Rare or long requests, or several CPUs": _rare_requests,
    "Senders and receivers among many threads of their priority": _equal_threads,
    "Busy clients of one priority, below their servers": _equal_clients,
    "Hard deadlines": _hard_real_time,
    "Servers isolated from their clients": _isolation,
}
