"""`cowsim compare`: routings side by side on one network."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import Jobs, JsonOutput, Scheduler, TopologyArgument
from cowsim.cli.output import print_json, print_table
from cowsim.cluster.compare import DEFAULT_SEEDS, LOW_LOAD_SHARE, ComparisonPlan, compare_routings
from cowsim.cluster.fabrics import FABRICS, fabric_of
from cowsim.cluster.findings import Row
from cowsim.cluster.settings import Options
from cowsim.errors import DeadlockError

_USUAL_ROUTINGS = "; ".join(f"{','.join(kind.usual_routings)} on {name}" for name, kind in FABRICS.items())
_LIMITS = {
    "routing": "routing",
    "saturation": "saturation",
    "saturation_ci95": "+/-",
    "saturation_gbps": "Gb/s",
    "rank": "rank",
    "route_bound": "route bound",
    "lp_bound": "LP bound",
    "deadlock_free": "deadlock-free",
}
_LOW_LOAD = {
    "routing": "routing",
    "low_load_latency_ns": "latency (ns)",
    "low_load_latency_ci95_ns": "+/- (ns)",
    "low_load_state": "state",
    "low_load_undelivered": "undelivered",
    "root": "root",
    "busiest_link": "busiest link",
}


def _print_summary(summary: list[Row], baseline: str | None) -> None:
    for columns in (_LIMITS, _LOW_LOAD):
        print_table(list(columns.values()), ([row[key] for key in columns] for row in summary))
        print()
    print(
        f"Saturation and bounds are in payload flits/ns/host, over {summary[0]['seeds']} seed sets. "
        "Intervals are 95%.\n"
        f"Network latency is at {summary[0]['low_load']:.4g} flits/ns/host, "
        f"{LOW_LOAD_SHARE:.0%} of {baseline or 'the weakest routing'}'s saturation."
    )
    for row in summary:
        if row.get("chosen_routing"):
            print(f"{row['routing']} chose {row['chosen_routing']}.")
    if all(math.isnan(row[key]) for row in summary for key in ("route_bound", "lp_bound")):
        print("There are no bounds for this pattern: they assume destinations that are spread evenly.")
    elif math.isnan(summary[0]["lp_bound"]):
        print("There is no LP bound: the network is too large for it, or a warning says why.")


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    routing: Annotated[
        list[str] | None, typer.Option(help=f"With commas; by default {_USUAL_ROUTINGS}.")
    ] = None,
    routes: Annotated[list[Path] | None, typer.Option(help="Add the routes of this CSV file.")] = None,
    size: shared.Bytes = None,
    pattern: shared.Pattern = None,
    messages: shared.Messages = None,
    precision: shared.Precision = None,
    seeds: Annotated[
        int, typer.Option(help="Seed sets for each saturation, from --seed on; at least 2.")
    ] = DEFAULT_SEEDS,
    out: Annotated[Path | None, typer.Option(help="A folder for latency curves, pictures and runs.")] = None,
    workers: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Find each routing's saturation, low-load latency and bounds."""
    fabric = fabric_of(options)
    names = [
        name.strip()
        for name in ",".join(routing or (() if options.get("tables") else fabric.usual_routings)).split(",")
    ]
    routings: list[str | Path] = [*filter(None, names), *map(shared.existing_table, routes or ())]
    plan = ComparisonPlan(
        size, pattern, messages, seeds, out is not None, workers, scheduler, True, precision
    )
    findings = compare_routings(topology, routings, plan, options, out)
    if as_json:
        print_json(findings.summary)
    else:
        _print_summary(findings.summary, fabric.baseline)
    if out:
        print(f"Curves, pictures and tables are in {out}", file=sys.stderr)
    if findings.deadlocks:
        raise DeadlockError(findings.deadlocks[0])
