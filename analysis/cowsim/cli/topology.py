"""`cowsim topology`: describe and convert networks."""

from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli.options import HostsPerSwitch, JsonOutput, LargestComponent, TopologyArgument
from cowsim.cli.output import print_json, print_table
from cowsim.cli.repeats import WarningOfRepeats
from cowsim.cli.topology_choices import with_topology_choices
from cowsim.heartbeat import doing
from cowsim.outputs import refuse_overwriting
from cowsim.topology import load_topology
from cowsim.topology.export import export_topology

_RATES_SHOWN = 12

command = typer.Typer(no_args_is_help=True, help="Describe a network, or write it in another format.")


@command.command(cls=WarningOfRepeats)
@with_topology_choices
def info(
    topology: TopologyArgument,
    hosts_per_switch: HostsPerSwitch = None,
    largest_component: LargestComponent = False,
    as_json: JsonOutput = False,
) -> None:
    """Count switches, links and hosts. Connection and diameter are those of the switches."""
    with doing(lambda: "reading the topology"):
        network = load_topology(topology, hosts_per_switch, largest_component)
    with doing(lambda: "measuring the distances"):
        facts = {"format": network.format or "generator", **network.facts()}
    if as_json:
        print_json({**facts, "rates": network.rates(), "notes": network.notes})
    else:
        rates = [(f"cables at {rate}", count) for rate, count in network.rates().most_common(_RATES_SHOWN)]
        print_table(["", ""], [*((name.replace("_", " "), value) for name, value in facts.items()), *rates])


@command.command(cls=WarningOfRepeats)
@with_topology_choices
def export(
    topology: TopologyArgument,
    file: Annotated[Path, typer.Argument(help="Ends in .wiring, .ned, .txt, .dot, .graphml or .svg.")],
    hosts_per_switch: HostsPerSwitch = None,
    largest_component: LargestComponent = False,
) -> None:
    """Write a network in the format that the file's extension names."""
    refuse_overwriting([topology], [("FILE", file)])
    export_topology(load_topology(topology, hosts_per_switch, largest_component), file)
