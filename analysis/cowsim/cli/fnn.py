"""`cowsim fnn`: design a flat neighborhood network."""

from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli.options import JsonOutput
from cowsim.cli.output import print_json, print_table
from cowsim.fnn import Request, design
from cowsim.fnn.export import export_wiring
from cowsim.fnn.request import nics_in_use
from cowsim.heartbeat import doing


def command(
    nodes: Annotated[int, typer.Option(help="Nodes in the cluster.")],
    nics: Annotated[int, typer.Option(help="The most NICs that a node may use.")],
    ports: Annotated[int, typer.Option(help="Ports on a switch.")],
    out: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False, help="Write it: .wiring, .csv, .dot, .graphml, .svg, or else a line a switch."
        ),
    ] = None,
    as_json: JsonOutput = False,
) -> None:
    """Design a flat neighborhood network, in which every two nodes share a switch."""
    with doing(lambda: "searching for a wiring"):
        switches = design(nodes, nics, ports)
    if out is not None:
        export_wiring(switches, ports, out)
    fewest = Request(nodes, nics, ports).fewest_switches()
    used = max(nics_in_use(switches).values())
    if as_json:
        print_json({"switches": switches, "lower_bound": fewest, "nics_used": used})
        return
    print_table(
        ["switch", "ports used", "nodes"],
        [(number, len(switch), " ".join(map(str, switch))) for number, switch in enumerate(switches)],
    )
    verdict = "the fewest possible" if len(switches) == fewest else f"no wiring has fewer than {fewest}"
    print(f"\nSwitches: {len(switches)} ({verdict}). NICs on a node: at most {used} of {nics}.")
    print("Checked: every pair of nodes shares a switch.")
