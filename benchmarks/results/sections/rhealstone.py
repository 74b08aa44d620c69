"""Rhealstone's six components, its composite number, and memory allocation."""

from ..data import Data
from ..parts import Bars, Result, Table, change, effect, number

TITLE = "Rhealstone"
INTRO = (
    "Kar and Porter's six measures of a real-time kernel, from which the Krishnamurthy paper takes "
    "its low-level metrics. They show what linking the IPC costs code that never calls it."
)

CONFIGS = ("stock", "ds_lq")
COMPONENTS = {
    "task_switch": "`k_yield`, to an equal thread",
    "preemption": "`k_thread_resume`, to the higher thread",
    "interrupt_latency": "raising an interrupt, to its handler",
    "semaphore_shuffle": "`k_sem_give` and `k_yield`, to the equal thread that waits",
    "deadlock_break": "`k_mutex_lock` to owning it, with a low owner and a medium thread ready",
    "message_latency": "`k_msgq_put` of four words, to the higher receiver",
}


def _costs(data: Data, config: str) -> dict[str, float]:
    return {name: data.value(f"rhealstone.{config}", name) for name in COMPONENTS}


def _composite(costs: dict[str, float]) -> float:
    return 1e6 * len(costs) / sum(costs.values())


def _score(costs: dict[str, float], stock: dict[str, float]) -> str:
    return f"{number(_composite(costs))} ({change(_composite(costs), _composite(stock))})"


def components(data: Data) -> Result:
    stock, ds_lq = (_costs(data, config) for config in CONFIGS)
    ipc = data.value("rhealstone.ds_lq", "message_latency.sync_ipc")
    with_ipc = ds_lq | {"message_latency": ipc}
    builds = {"stock": stock, "ds_lq": ds_lq, "ds_lq, message by sync_ipc_send": with_ipc}
    worst = max(COMPONENTS, key=lambda name: ds_lq[name] / stock[name])
    return Result(
        method=("The composite is the reciprocal of the components' mean, so higher is better."),
        panels=[Bars("Components", data.unit, {"stock": stock, "ds_lq": ds_lq})],
        tables=[
            Table(
                ["component", "from, to", *CONFIGS],
                [[name, span, stock[name], ds_lq[name]] for name, span in COMPONENTS.items()],
            ),
            Table(
                ["build", "message latency", f"Rhealstones per million {data.unit}"],
                [[name, t["message_latency"], _composite(t)] for name, t in builds.items()],
            ),
        ],
        paper="",
        finding=(
            f"The composite is {_score(ds_lq, stock)} with the options, and "
            f"{_score(with_ipc, stock)} once the message goes by `sync_ipc_send`. The component "
            f"that fares worst is `{worst}`, where `ds_lq` {effect(ds_lq[worst], stock[worst])}."
        ),
    )


def allocation(data: Data) -> Result:
    allocators = {"k_heap": "allocation.heap", "k_mem_slab": "allocation.slab"}
    costs = {
        config: {name: data.value(f"rhealstone.{config}", key) for name, key in allocators.items()}
        for config in CONFIGS
    }
    heap, slab = costs["stock"].values()
    return Result(
        method=(
            "Freeing a 64-byte block and allocating another: on a heap with 16 holes that are too "
            "small for it, and on a slab. This is no part of the composite."
        ),
        panels=[Bars("Free and allocate", data.unit, costs)],
        tables=[
            Table(
                ["allocator", *CONFIGS],
                [[name, *(costs[config][name] for config in CONFIGS)] for name in allocators],
            )
        ],
        paper="",
        finding=(
            f"The heap costs {number(heap / slab)} times as much as the slab. On the heap, "
            f"`ds_lq` {effect(costs['ds_lq']['k_heap'], heap)}."
        ),
    )


EXPERIMENTS = {"The six components": components, "Memory allocation": allocation}
