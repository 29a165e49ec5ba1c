"""`cowsim routes`: prove, measure and export a routing's routes."""

from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli import options
from cowsim.cli.output import print_json, print_table
from cowsim.kernels import Kernel
from cowsim.routing import analyse_routes, routing_overrides
from cowsim.topology import load_topology

_LABELS = {
    "deadlock_free": "free of deadlock",
    "mean_hops": "mean links between switches",
    "mean_itbs": "mean ITBs",
    "minimal_fraction": "share of routes that are shortest",
    "throughput_bound": "throughput bound (flits/ns/host)",
    "root": "root switch",
}


def command(
    topology: options.TopologyArgument,
    routing: Annotated[str, typer.Option(help="A routing's name, or a CSV file of routes.")] = "UD",
    size: Annotated[str, typer.Option("--bytes", help="Payload for the bound: a number or bimodal.")] = "32",
    out: Annotated[Path | None, typer.Option(help="Write the routes to this CSV file.")] = None,
    root: Annotated[int | None, typer.Option(min=0, help="The root switch.")] = None,
    search_root: Annotated[bool, typer.Option("--search-root", help="Search for the best root.")] = False,
    balance: Annotated[bool, typer.Option("--balance", help="Choose paths that unload busy links.")] = False,
    failed_links: Annotated[str, typer.Option(help='Switch pairs or ports, as "0-1 3:4".')] = "",
    failed_switches: Annotated[str, typer.Option(help='Switch numbers, as "2 5".')] = "",
    largest_component: options.LargestComponent = False,
    hosts_per_switch: options.HostsPerSwitch = None,
    seed: options.Seed = 0,
    kernel: options.KernelChoice = Kernel.EMBEDDED,
    as_json: options.JsonOutput = False,
) -> None:
    """Check a routing for deadlock, measure its routes and bound its throughput."""
    overrides = routing_overrides(
        routing,
        root=root,
        search_root=search_root,
        balance=balance,
        failed_links=failed_links,
        failed_switches=failed_switches,
        largest_component=largest_component,
    )
    network = load_topology(topology, hosts_per_switch, largest_component)
    analysis = analyse_routes(network, routing, size, overrides=overrides, seed=seed, kernel=kernel, out=out)
    values = {key: getattr(analysis, key) for key in _LABELS}
    if as_json:
        print_json({**values, "cycle": analysis.cycle})
        return
    print_table(["", ""], [(_LABELS[key], value) for key, value in values.items()])
    if analysis.cycle:
        print("Each of these links can wait for the next:", *analysis.cycle, sep="\n  ")
