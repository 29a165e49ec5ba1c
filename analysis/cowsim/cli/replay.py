"""`cowsim replay`: the exact cycles of a trace's packets."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput, TopologyArgument
from cowsim.cli.output import print_json
from cowsim.cluster.replay import Story, explain_packet, replay_trace
from cowsim.cluster.settings import Options


def _print_story(story: Story, as_json: bool) -> None:
    if as_json:
        print_json([step._asdict() for step in story.steps])
    else:
        width = max((len(step.place) for step in story.steps), default=0)
        digits = max((len(str(step.cycle)) for step in story.steps), default=0)
        for cycle, place, event in story.steps:
            print(f"cycle {cycle:>{digits}}  {place:<{width}}  {event}")
    if story.deadlock:
        raise story.deadlock


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    trace: Annotated[Path, typer.Argument(help="CSV cycle,source,destination,bytes and, optionally, route.")],
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    explain: Annotated[
        int | None, typer.Option(help="Tell this packet's story instead: each switch, wait and ITB.")
    ] = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Print the cycles at which each packet of a trace is injected and delivered, as CSV."""
    chosen = shared.one_routing(routing, routes, options)
    if explain is not None:
        _print_story(explain_packet(topology, trace, chosen, options, explain), as_json)
        return
    text = replay_trace(topology, trace, chosen, options)
    if as_json:
        rows = csv.DictReader(text.splitlines())
        print_json([{key: int(value) if value else None for key, value in row.items()} for row in rows])
    else:
        sys.stdout.write(text)
