"""`cowsim netpipe`: NetPIPE's ping-pong on a simulated interconnect."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cowsim.cli.options import JsonOutput, KernelChoice, Seed
from cowsim.cli.output import print_json, print_table
from cowsim.files import replacing, write_text
from cowsim.kernels import Kernel
from cowsim.netpipe import PROFILES, Row, find_profile, np_out_text, run_profile


def _save_graphs(folder: Path, title: str, curve: Sequence[Row]) -> None:
    from cowsim.netpipe.graphs import GRAPHS, netpipe_figure
    from cowsim.report.style import styled

    with styled():
        for graph in GRAPHS:
            with replacing(folder / f"{graph}.png") as partial:
                netpipe_figure({title: curve}, [graph]).savefig(partial, format="png")


def command(
    profile: Annotated[
        str,
        typer.Argument(
            metavar="PROFILE", help=f"A file from cowsim calibrate, or one of {', '.join(PROFILES)}."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write np.out, as NetPIPE 3.x does.")
    ] = None,
    graphs: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Draw throughput, signature and saturation into this folder."),
    ] = None,
    largest: Annotated[
        int | None, typer.Option(min=1, max=2**30, metavar="BYTES", help="End the schedule at this size.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="An ini line that overrides the profile."),
    ] = None,
    kernel: KernelChoice = Kernel.EMBEDDED,
    seed: Seed = 0,
    json: JsonOutput = False,
) -> None:
    """Measure one-way time and throughput against block size, as NetPIPE does."""
    chosen = find_profile(profile)
    overrides = [*(settings or ()), f"seed-set = {seed}"]
    if largest is not None:
        overrides.append(f"**.largestSize = {largest}B")
    curve = run_profile(chosen, kernel, overrides)
    if out:
        write_text(out, np_out_text(curve))
    if graphs:
        _save_graphs(graphs, chosen.title, curve)
    if json:
        print_json([row.as_dict() for row in curve])
    else:
        rows = ((row.bytes, row.seconds * 1e6, row.mbps) for row in curve)
        print_table(["bytes", "one way (us)", "Mbit/s"], rows)
