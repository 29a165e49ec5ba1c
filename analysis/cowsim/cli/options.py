"""Options that several commands share."""

import sys
from typing import Annotated

import typer

from cowsim.kernels import Kernel

TopologyArgument = Annotated[
    str, typer.Argument(metavar="TOPOLOGY", help="A file, or a generator such as random:32:7 or torus:8x8.")
]
HostsPerSwitch = Annotated[
    int | None, typer.Option(min=1, help="Hosts on each switch, if the format has none.")
]
LargestComponent = Annotated[
    bool, typer.Option("--largest-component", help="Keep only the largest part of a disconnected network.")
]
JsonOutput = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of a table.")]
KernelChoice = Annotated[Kernel, typer.Option("--kernel", help="The simulation kernel.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The seed set of the random streams.")]
Jobs = Annotated[int | None, typer.Option("-j", "--jobs", min=1, help="Runs at once; all cores by default.")]


def _warn_if_empty(address: str | None) -> str | None:
    if address == "":
        print("cowsim: warning: --scheduler is empty, so the runs stay on this machine", file=sys.stderr)
    return address


Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Run on all workers of this Dask scheduler; -j then limits only the work on this machine.",
        callback=_warn_if_empty,
    ),
]
