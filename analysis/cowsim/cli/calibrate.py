"""`cowsim calibrate`: fit a host and link profile to a benchmark's output."""

from __future__ import annotations

import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cowsim.cli.options import JsonOutput, KernelChoice, Seed
from cowsim.cli.output import print_json, print_table
from cowsim.errors import InputError
from cowsim.kernels import Kernel
from cowsim.outputs import Content, refuse_overwriting, write_together

if TYPE_CHECKING:
    from cowsim.calibrate import Calibration

_PICTURES = (".png", ".svg", ".pdf")


def command(
    file: Annotated[
        Path,
        typer.Argument(help="The output of NetPIPE, perftest, osu_latency, osu_bw or IMB-MPI1 PingPong."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Write the profile, an ini file for cowsim netpipe, and its plot."),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The plot: .png, .svg or .pdf. By default a .png beside --out."),
    ] = None,
    all_sizes: Annotated[
        bool, typer.Option("--all-sizes", help="Fit on every size, which leaves none to check the fit on.")
    ] = False,
    columns: Annotated[
        str | None, typer.Option(help="What the columns are, if the file does not show it: bytes,-,us.")
    ] = None,
    kernel: KernelChoice = Kernel.EMBEDDED,
    seed: Seed = 0,
    as_json: JsonOutput = False,
) -> None:
    """Fit a model of your own cluster on alternate sizes, and simulate it to check it on the rest."""
    from cowsim.calibrate import calibrate, read_measurement

    plot = plot or (out.with_suffix(".png") if out else None)
    if plot and plot.suffix.lower() not in _PICTURES:
        raise InputError(f"--plot: the name must end in one of {', '.join(_PICTURES)}", plot)
    refuse_overwriting([file], [("--out", out), ("--plot", plot)])
    calibration = calibrate(read_measurement(file, columns), kernel, all_sizes, seed)
    files: dict[Path, Content] = {out: calibration.profile} if out else {}
    if plot:
        from cowsim.calibrate.plot import save_plot

        files[plot] = partial(save_plot, calibration, plot.suffix[1:].lower())
    write_together(files)
    if as_json:
        print_json(calibration.as_dict())
        return
    _print_summary(calibration)
    if written := [str(path) for path in (out, plot) if path]:
        print(f"\nWrote {' and '.join(written)}.")
    else:
        print("\nGive --out FILE.ini to keep the profile and plot simulated over measured.")


def _print_summary(calibration: Calibration) -> None:
    facts = calibration.as_dict()
    labels = {
        "benchmark": "benchmark",
        "rows": "rows",
        "latency_us": "measured latency (us)",
        "peak_mbps": "measured peak (Mbit/s)",
        "link_mbps": "fitted link rate (Mbit/s)",
        "held_out_rows": "rows held out of the fit",
        "median_error_percent": "their median error (%)",
        "p90_error_percent": "their 90th percentile (%)",
        "max_error_percent": "their largest error (%)",
    }
    print_table(["", ""], [(label, facts[key]) for key, label in labels.items()])
    print()
    gaps = ["-", *(f"{below + 1} to {above}" for below, above in calibration.fit.gaps)]
    print_table(
        ["from (bytes)", "could be", "overhead at each end (us)", "time a byte (ns)"],
        [
            (size, gap, overhead * 1e6, byte_time * 1e9)
            for (size, overhead, byte_time), gap in zip(calibration.protocols, gaps, strict=True)
        ],
    )
    for note in (*(f"Not determined: {text}" for text in calibration.caveats.values()), *calibration.remarks):
        print(f"\n{textwrap.fill(note, 100)}")
