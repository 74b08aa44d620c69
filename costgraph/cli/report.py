from pathlib import Path
from typing import Annotated

import typer

from costgraph import store
from costgraph.analyses.select import select_primitives
from costgraph.cli.options import DEFAULT_GRAPH, GraphFile, Primitives
from costgraph.cli.study_options import write_output
from costgraph.cli.units import UnitChoice, UnitName
from costgraph.views.html import render_report
from costgraph.views.terminal import printable


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME[@BOARD]]...", help="Only these builds."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = Path("costgraph.html"),
    primitive: Primitives = None,
    unit: UnitChoice = UnitName.instructions,
    graph_file: GraphFile = DEFAULT_GRAPH,
) -> None:
    """Write one HTML file that compares any two builds, offline."""
    graph = store.load(graph_file)
    builds = store.load(graph_file, only=names).builds if names else graph.builds
    primitives = select_primitives((p for build in builds for p in build.primitives), primitive)
    write_output(output, render_report(builds, primitives, graph.replaced, unit.unit), graph_file)
    print("wrote", printable(str(output)))
