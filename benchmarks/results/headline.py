"""headline GRAPH BOARD [CONFIG...]: the core figures of one board, on one screen."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from costgraph import store
from costgraph.errors import InputError
from costgraph.model import INSTRUCTIONS

from .data import Data, NotMeasured, from_graph
from .parts import number, relative, with_instructions
from .sections.core import (
    CONFIGS,
    IPC,
    MSGQ,
    MUTEX,
    PRODUCT_CONFIGS,
    SHIPPED,
    TUNED_CONFIGS,
)

COLUMNS = {
    "IPC": IPC,
    "+ timeout": f"{IPC}.timeout",
    "from idle": f"{IPC}.from_idle",
    "two k_msgq": MSGQ,
    "k_sem": "semaphore_ping",
    "k_mutex": MUTEX,
    "k_yield": "context_switch",
}
LEGEND = (
    "handoff: the snippet. ds: direct switch, lq: the lazy queue, fs and eq: without them.",
    "default: -Os and time slices. product: also thread-local data and a stack guard.",
)


def _table(data: Data, board: str, configs: Sequence[str]) -> Iterator[str]:
    beside = "" if data.unit == INSTRUCTIONS else " (instructions)"
    title = "Instructions" if data.unit == INSTRUCTIONS else "Estimated cycles"
    yield f"{title}{beside} on {board}: a request and its reply, and a context switch"
    rows = [["", *COLUMNS]]
    for config in configs:
        values = (data.get(config, primitive, board) for primitive in COLUMNS.values())
        rows.append([config, *("-" if v is None else with_instructions(v) for v in values)])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield name.ljust(first) + "".join(
            cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True)
        )


def _findings(data: Data, board: str, configs: Sequence[str]) -> Iterator[str]:
    def value(config: str, primitive: str) -> float:
        if config not in configs:
            raise NotMeasured(config)
        return data.value(config, primitive, board)

    with suppress(NotMeasured):
        before, after = (number(value(config, "context_switch")) for config in PRODUCT_CONFIGS)
        yield f"As firmware ships, the snippet takes k_yield from {before} to {after}."
    with suppress(NotMeasured):
        ipc, msgq = (value(SHIPPED, f"{name}.timeout") for name in (IPC, MSGQ))
        yield f"There, a call with a timeout takes {number(ipc)}: {relative(ipc, msgq)} two k_msgq."
    with suppress(NotMeasured):
        full, direct = (number(value(config, IPC)) for config in ("fs_eq", "ds_lq"))
        yield f"Direct switch and the lazy queue take a call from {full} to {direct}."


def headline(data: Data, board: str, only: Sequence[str] = ()) -> list[str]:
    """No lines at all, if the graph has none of these configurations for the board."""
    matrix = (*CONFIGS, *TUNED_CONFIGS[1:], *PRODUCT_CONFIGS)
    known = [config for config in dict.fromkeys((*matrix, *only)) if config in (only or matrix)]
    configs = [config for config in known if data.primitives(config, board)]
    if not configs:
        return []
    figures = (figure for config in configs for figure in data.primitives(config, board).values())
    unattributed = sum(figure.stages.get("unattributed", 0) for figure in figures)

    def lines(data: Data) -> list[str]:
        return [*_table(data, board, configs), *LEGEND, "", *_findings(data, board, configs)]

    return [
        *data.in_best_unit(lines),
        f"In all traced paths, {number(unattributed)} instructions are unattributed.",
    ]


def main(graph: str, board: str, *only: str) -> int:
    try:
        lines = headline(from_graph(store.load(Path(graph))), board, only)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("", *lines, sep="\n")
    return 0 if lines else 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
