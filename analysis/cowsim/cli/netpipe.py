"""`cowsim netpipe`: NetPIPE's ping-pong on a simulated interconnect."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cowsim.campaign.contradictions import refuse_contradictions
from cowsim.cli.options import JsonOutput, KernelChoice, Seed
from cowsim.cli.output import print_json, print_table
from cowsim.ini.description import (
    Quantity,
)
from cowsim.ini.writing import ini_lines
from cowsim.kernels import Kernel
from cowsim.netpipe import PROFILES, Row, find_profile, np_out_text, run_profile
from cowsim.outputs import Content, refuse_overwriting, write_together


def _graph_files(folder: Path | None) -> dict[str, Path]:
    if folder is None:
        return {}
    from cowsim.netpipe.graphs import GRAPHS

    return {graph: folder / f"{graph}.png" for graph in GRAPHS}


def _save_graph(graph: str, title: str, curve: Sequence[Row], path: Path) -> None:
    from cowsim.netpipe.graphs import netpipe_figure
    from cowsim.report.style import styled

    with styled():
        netpipe_figure({title: curve}, [graph]).savefig(path, format="png")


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
    pictures = _graph_files(graphs)
    drawn = [("--graphs", path) for path in (graphs, *pictures.values())]
    refuse_overwriting([chosen.file], [("--out", out), *drawn])
    limit = None if largest is None else Quantity(largest, "B")
    options = dict.fromkeys(ini_lines({"seed-set": seed or None}), "--seed")
    options |= dict.fromkeys(ini_lines({"**.largestSize": limit}), "--largest")
    overrides = [*(settings or ()), *ini_lines({"seed-set": seed, "**.largestSize": limit})]
    refuse_contradictions(chosen.job(overrides), options, settings or ())
    curve = run_profile(chosen, kernel, overrides)
    files: dict[Path, Content] = {out: np_out_text(curve)} if out else {}
    files |= {path: partial(_save_graph, graph, chosen.title, curve) for graph, path in pictures.items()}
    write_together(files)
    if json:
        print_json([row.as_dict() for row in curve])
    else:
        rows = ((row.bytes, row.seconds * 1e6, row.mbps) for row in curve)
        print_table(["bytes", "one way (us)", "Mbit/s"], rows)
