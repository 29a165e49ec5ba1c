"""`cowsim routes`: prove, measure and export a routing's routes."""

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
from cowsim.outputs import refuse_overwriting
from cowsim.routing.bound import MOST_FLOWS, concurrent_flow

_LABELS = {
    "deadlock_free": "free of deadlock",
    "mean_hops": "mean links between switches",
    "mean_itbs": "mean ITBs",
    "minimal_fraction": "share of routes that are shortest",
    "root": "root switch",
    "throughput_bound": "bound for these routes (flits/ns/host)",
}


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    size: shared.Bytes = None,
    lp: Annotated[bool, typer.Option("--lp", help="Also solve for the bound of any routing.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="Write the routes: CSV, or FILE.lfts for opensm -R file.")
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
    values = {key: getattr(analysis, key) for key in _LABELS}
    if lp:
        values["lp_bound"] = None
        with optional_extra("the LP bound"):
            values["lp_bound"] = concurrent_flow(analysis)
            if values["lp_bound"] is None:
                raise CowsimError(f"this network needs more than the limit of {MOST_FLOWS} variables")
    if as_json:
        print_json({**values, "cycle": analysis.cycle})
        return
    labels = _LABELS | {"lp_bound": "bound for any routing (flits/ns/host)"}
    print_table(["", ""], [(labels[key], value) for key, value in values.items()])
    if analysis.cycle:
        print("Each of these links can wait for the next:", *analysis.cycle, sep="\n  ")
