from typing import Annotated

import typer

from costgraph import store
from costgraph.analyses.history import history
from costgraph.analyses.measures import seen_as
from costgraph.analyses.select import select_primitives
from costgraph.cli.options import DEFAULT_GRAPH, GraphFile, Measured, MeasureName, Primitives
from costgraph.cli.units import UnitChoice, UnitName, converted
from costgraph.errors import InputError, nearest
from costgraph.model import split_spec
from costgraph.views.history import show_history
from costgraph.views.show import Detail, show_build, show_graph, show_measure
from costgraph.views.terminal import console


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME[@BOARD]", help="Builds to show in full."),
    ] = None,
    primitive: Primitives = None,
    functions: Annotated[
        bool, typer.Option("--functions", help="Show the functions of each stage.")
    ] = False,
    lines: Annotated[
        bool, typer.Option("--lines", help="Show the source lines of each stage.")
    ] = False,
    tree: Annotated[bool, typer.Option("--tree", help="Show the call tree.")] = False,
    sizes: Annotated[
        bool, typer.Option("--sizes", help="Show the largest functions and variables.")
    ] = False,
    over_time: Annotated[
        bool, typer.Option("--history", help="Show each path over the commits that were recorded.")
    ] = False,
    measure: Measured = MeasureName.median,
    unit: UnitChoice = UnitName.instructions,
    graph_file: GraphFile = DEFAULT_GRAPH,
) -> None:
    """Show every build's totals, or the stages of those named."""
    graph = seen_as(converted(store.load(graph_file, only=names or None), unit), measure.measure)
    wanted: dict[Detail, bool] = {
        "functions": functions,
        "lines": lines,
        "tree": tree,
        "sizes": sizes,
    }
    details = [detail for detail in wanted if wanted[detail]]
    if details and not names:
        if len(graph.builds) != 1:
            known = nearest("", (name for name, _ in graph.named()))
            raise InputError(f"--{details[0]} needs the name of a configuration; {known}")
        names = [graph.builds[0].label]
    builds = [build for name in names for build in graph.matches(name)] if names else graph.builds
    primitives = select_primitives((p for build in builds for p in build.primitives), primitive)
    show_measure(console(), measure.measure)
    if over_time:
        for name, build in graph.named():
            if not names or (build in builds and name in (split_spec(n)[0] for n in names)):
                entries = history(graph, name, build.board)
                show_history(console(), f"{name}@{build.board}", entries, primitives)
        return
    if not names:
        show_graph(console(), graph, primitives)
        return
    for build in builds:
        show_build(console(), build, primitives, details)
