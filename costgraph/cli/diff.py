from typing import Annotated

import typer

from costgraph import store
from costgraph.analyses.compare import compare, find_pair
from costgraph.analyses.extent import extent_notes
from costgraph.analyses.measures import seen_as
from costgraph.cli.options import (
    DEFAULT_GRAPH,
    AsJson,
    GraphFile,
    Measured,
    MeasureName,
    Primitives,
)
from costgraph.cli.units import UnitChoice, UnitName, converted
from costgraph.views.diff import Depth, diff_json, show_diff
from costgraph.views.show import show_measure
from costgraph.views.terminal import console


def command(
    before: Annotated[str, typer.Argument(metavar="A", help="From NAME[@BOARD].")],
    after: Annotated[str, typer.Argument(metavar="B", help="To NAME[@BOARD].")],
    primitive: Primitives = None,
    functions: Annotated[
        bool, typer.Option("--functions", help="Show the functions that gained or lost.")
    ] = False,
    lines: Annotated[
        bool, typer.Option("--lines", help="Show the source lines that gained or lost.")
    ] = False,
    sizes: Annotated[
        bool, typer.Option("--sizes", help="Show the functions and variables that grew or shrank.")
    ] = False,
    measure: Measured = MeasureName.median,
    unit: UnitChoice = UnitName.instructions,
    as_json: AsJson = False,
    graph_file: GraphFile = DEFAULT_GRAPH,
) -> None:
    """Show the symbols that differ between two builds, and what each stage pays."""
    graph = seen_as(converted(store.load(graph_file, only=[before, after]), unit), measure.measure)
    diff = compare(graph, before, after, primitive)
    sides = dict(zip((diff.before, diff.after), find_pair(graph, before, after), strict=True))
    extents = extent_notes(sides, (p.primitive for p in diff.primitives))
    wanted: dict[Depth, bool] = {"functions": functions, "lines": lines}
    depths = [depth for depth in wanted if wanted[depth]]
    if as_json:
        print(diff_json(diff, depths, sizes, extents))
    else:
        diff.notes += extents
        show_measure(console(), measure.measure)
        show_diff(console(), diff, depths, sizes)
