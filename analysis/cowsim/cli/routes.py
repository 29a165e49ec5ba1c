"""`cowsim routes`: prove, measure and export a routing's routes."""

import math
from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput, TopologyArgument
from cowsim.cli.output import print_json, print_table
from cowsim.cluster.experiment import experiment
from cowsim.cluster.lfts import export_lfts
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import table_files
from cowsim.errors import CowsimError, optional_extra
from cowsim.heartbeat import doing
from cowsim.outputs import refuse_overwriting
from cowsim.routing.bound import MOST_FLOWS, concurrent_flow
from cowsim.routing.names import routing_name
from cowsim.routing.survey import RouteAnalysis

_LABELS = {
    "routing": "routing",
    "deadlock_free": "free of deadlock",
    "lanes_used": "lanes used",
    "mean_hops": "mean links between switches",
    "mean_itbs": "mean ITBs",
    "minimal_fraction": "share of routes that are shortest",
    "root": "root switch",
    "busiest_link_routes": "host pairs on the busiest link",
    "idle_links": "idle cables between switches",
    "throughput_bound": "bound for these routes (flits/ns/host)",
    "throughput_bound_gbps": "the same in Gb/s",
    "switch_link_bound": "the same without host links (flits/ns/host)",
    "lp_bound": "bound for any routing (flits/ns/host)",
    "lp_switch_link_bound": "that without host links (flits/ns/host)",
}


def _lp_bounds(analysis: RouteAnalysis) -> dict[str, float | None]:
    bounds: dict[str, float | None] = {"lp_bound": None, "lp_switch_link_bound": None}
    with optional_extra("the LP bound"), doing(lambda: "finding the LP bound"):
        bounds["lp_bound"] = bound = concurrent_flow(analysis)
        if bound is None:
            raise CowsimError(f"this network needs more than the limit of {MOST_FLOWS} variables")
        if analysis.switch_link_bound is not None:
            free = concurrent_flow(analysis, host_links=False)
            bounds["lp_switch_link_bound"] = None if free == math.inf else free
    return bounds


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    size: shared.Bytes = None,
    lp: Annotated[bool, typer.Option("--lp", help="Also solve for the bound of any routing.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the routes: CSV, FILE.forwarding, or FILE.lfts for opensm -R file."),
    ] = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Check a routing for deadlock, measure its routes and bound its throughput."""
    refuse_overwriting([topology, routes or routing, *table_files(options)], [("--out", out)])
    with experiment(topology, options) as bench:
        chosen = shared.one_routing(routing, routes, options)
        if out and out.suffix.lower() == ".lfts":
            analysis = export_lfts(bench, chosen, size, out)
        else:
            analysis = bench.survey(chosen, size, bench.seed, out)
    values = {"routing": analysis.chosen or routing_name(chosen), **analysis.figures()}
    if lp:
        values |= _lp_bounds(analysis)
    if as_json:
        print_json({**values, "cycle": analysis.cycle})
        return
    print_table(["", ""], [(label, values[key]) for key, label in _LABELS.items() if key in values])
    if analysis.cycle:
        print("Each of these links can wait for the next:", *analysis.cycle, sep="\n  ")
