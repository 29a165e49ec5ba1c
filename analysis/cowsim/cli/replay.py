"""`cowsim replay`: the exact cycles of a trace's packets."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput, TopologyArgument
from cowsim.cli.output import print_json
from cowsim.cluster.replay import replay_trace
from cowsim.cluster.settings import Options


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    trace: Annotated[Path, typer.Argument(help="CSV cycle,source,destination,bytes and, optionally, route.")],
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Print the cycles at which each packet of a trace is injected and delivered, as CSV."""
    text = replay_trace(topology, trace, shared.one_routing(routing, routes), options)
    if as_json:
        rows = csv.DictReader(text.splitlines())
        print_json([{key: int(value) if value else None for key, value in row.items()} for row in rows])
    else:
        sys.stdout.write(text)
