import sys
from collections.abc import Callable
from enum import Enum
from typing import Annotated

import typer

from costgraph import store
from costgraph.analyses.measures import seen_as
from costgraph.analyses.select import select_primitives
from costgraph.cli.options import DEFAULT_GRAPH, GraphFile, Measured, MeasureName, Primitives
from costgraph.cli.units import UnitChoice, UnitName, converted
from costgraph.errors import InputError
from costgraph.model import Graph, Measurement, split_spec
from costgraph.views.calls import folded, has_stacks, stacks_of
from costgraph.views.perfetto import as_trace_events
from costgraph.views.terminal import notice


class Format(str, Enum):
    csv = "csv"
    json = "json"
    dot = "dot"
    graphml = "graphml"
    folded = "folded"
    perfetto = "perfetto"


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME[@BOARD]", help="Only these builds."),
    ] = None,
    form: Annotated[Format, typer.Option("--format", "-f", case_sensitive=False)] = Format.csv,
    primitive: Primitives = None,
    stages: Annotated[
        bool,
        typer.Option("--stages", help="For dot and graphml: the stages instead of the builds."),
    ] = False,
    measure: Measured = MeasureName.median,
    unit: UnitChoice = UnitName.instructions,
    graph_file: GraphFile = DEFAULT_GRAPH,
) -> None:
    """Write the measurements or the graph to standard output."""
    from costgraph.views import export

    graph = seen_as(converted(store.load(graph_file, only=names or None), unit), measure.measure)
    if earlier := [name for name in names or () if set(graph.matches(name)) - set(graph.builds)]:
        raise InputError(f"'{earlier[0]}' has been replaced; only show and diff take such a build")
    if wanted := {split_spec(name)[0] for name in names or ()}:
        for build in graph.builds:
            build.aliases = {n: asked for n, asked in build.aliases.items() if n in wanted}
    known = [p for build in graph.builds for p in build.primitives]
    primitives = select_primitives(known + [cost.primitive for cost in graph.declared], primitive)
    if form is Format.csv:
        text = export.as_csv(graph, primitives)
    elif form is Format.json:
        text = export.as_json(graph, primitives)
    elif form is Format.folded:
        text = _folded(_having(graph, primitives, "stages", lambda m: bool(m.stages)))
    elif form is Format.perfetto:
        found = _having(graph, primitives, "a timeline", lambda m: bool(m.timeline))
        text = as_trace_events((" ".join(key), m) for key, m in found.items())
    else:
        network = (export.stages_network if stages else export.builds_network)(graph, primitives)
        text = export.as_dot(network) if form is Format.dot else export.as_graphml(network)
    sys.stdout.write(text)


def _having(
    graph: Graph, primitives: list[str], what: str, has: Callable[[Measurement], bool]
) -> dict[tuple[str, str], Measurement]:
    """By build and primitive."""
    found = {
        (build.label, primitive): m
        for build in graph.builds
        for primitive in primitives
        if (m := build.measurement(primitive))
    }
    lacking = [key for key, m in found.items() if not has(m)]
    if len(lacking) == len(found):
        raise InputError(f"nothing chosen has {what}; trace a path, as with `record --path`")
    if lacking:
        notice(f"left out {len(lacking)} without {what}, such as {' '.join(lacking[0])}")
    return {key: m for key, m in found.items() if has(m)}


def _folded(found: dict[tuple[str, str], Measurement]) -> str:
    """Where there are several builds or primitives, each is a root frame."""
    if flat := next((key for key, m in found.items() if m.total and not has_stacks(m)), None):
        notice(f"{' '.join(flat)} was recorded without call stacks, so its stages stand in")
    varying = [part for part in (0, 1) if len({key[part] for key in found}) > 1]
    return "".join(folded(stacks_of(m), *(key[p] for p in varying)) for key, m in found.items())
