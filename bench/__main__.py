"""`make bench`. Each option is also the variable of that name in capitals, which is how make hands it on."""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from bench.apps import app_contestants, app_table
from bench.contest import Median, medians, scaling_contestants, speed_contestants
from bench.htsim import packet_contestants, packet_table
from bench.parts import Part, by_rounds, chosen
from bench.released import command_in, paper_contestants, released_contestants, released_table
from bench.sizes import host_contestants, rank_contestants, size_table
from bench.tables import scaling_table, speed_table
from bench.torus import torus_contestants, torus_table
from cowsim.errors import CowsimError, InputError


def _option(variable: str, text: str, **more: Any) -> Any:
    return typer.Option(envvar=variable, help=text, **more)


def _checked(path: Path | None, fault: str, *programs: str) -> Path | None:
    """The path is a program, or else a folder that holds these."""
    if path and not all(shutil.which(path.absolute() / name) for name in programs or ("",)):
        raise InputError(fault, path)
    return path and path.absolute()


def benchmark(
    booksim: Annotated[Path | None, _option("BOOKSIM", "BookSim 2's executable.")] = None,
    omnetpp: Annotated[Path | None, _option("OMNETPP", "OMNeT++'s folder.")] = None,
    loggopsim: Annotated[Path | None, _option("LOGGOPSIM", "The folder of LogGOPSim and txt2bin.")] = None,
    htsim: Annotated[Path | None, _option("HTSIM", "htsim's RoCE executable.")] = None,
    cnsim: Annotated[Path | None, _option("CNSIM", "CNSim's executable.")] = None,
    caminos: Annotated[Path | None, _option("CAMINOS", "CAMINOS's executable.")] = None,
    released: Annotated[Path | None, _option("RELEASED", "Another checkout of cowsim, built.")] = None,
    reproduce: Annotated[str | None, _option("REPRODUCE", "Arguments for both checkouts' reproduce.")] = None,
    only: Annotated[str, _option("ONLY", "The parts to run, with commas.")] = "",
    rounds: Annotated[int | None, _option("ROUNDS", "The runs of each row; 5 by default.", min=1)] = None,
    quick: Annotated[bool, _option("QUICK", "One tiny round, to see that it works.")] = False,
) -> None:
    booksim = _checked(booksim, "BOOKSIM must be BookSim 2's executable")
    omnetpp = _checked(omnetpp, "OMNETPP must be OMNeT++'s folder, which holds bin/opp_run", "bin/opp_run")
    loggopsim = _checked(
        loggopsim, "LOGGOPSIM must be the folder that holds LogGOPSim and txt2bin", "LogGOPSim", "txt2bin"
    )
    htsim = _checked(htsim, "HTSIM must be the executable htsim_roce")
    cnsim = _checked(cnsim, "CNSIM must be the executable ChipletNetworkSim")
    caminos = _checked(caminos, "CAMINOS must be the executable caminos")
    _checked(released and command_in(released), "RELEASED must be a checkout in which make has run")
    if reproduce and not released:
        raise InputError("REPRODUCE needs RELEASED=FOLDER")
    parts: dict[str, Part | str] = {
        "speed": Part(
            speed_contestants(quick, booksim, omnetpp),
            speed_table,
            "BookSim's flow control differs from ours: credits, not STOP/GO, and no ITBs."
            if booksim
            else "For the ratios to BookSim 2 and OMNeT++: make bench BOOKSIM=PROGRAM OMNETPP=FOLDER",
        ),
        "scaling": Part(scaling_contestants(quick), scaling_table),
        "hosts": Part(host_contestants(quick), partial(size_table, "InfiniBand dragonflies"), most_rounds=1),
        "ranks": Part(
            rank_contestants(quick), partial(size_table, "Ten allreduces on a dragonfly"), most_rounds=1
        ),
        "apps": Part(app_contestants(quick, loggopsim), app_table),
        "packets": Part(
            packet_contestants(quick, htsim),
            packet_table,
            "htsim differs from ours: PAUSE, not credits; store-and-forward; and acknowledgements."
            if htsim
            else "",
        ),
        "torus": Part(torus_contestants(quick, booksim, cnsim, caminos), torus_table)
        if booksim or cnsim or caminos
        else "BOOKSIM=PROGRAM, CNSIM=PROGRAM or CAMINOS=PROGRAM",
        "released": Part(released_contestants(quick, released), partial(released_table, "Messages"))
        if released
        else "RELEASED=FOLDER",
        "paper": Part(paper_contestants(reproduce, released), partial(released_table, "Runs"), most_rounds=1)
        if released and reproduce
        else "RELEASED=FOLDER and REPRODUCE=ARGUMENTS",
    }
    rounds = rounds or (1 if quick else 5)
    _run(chosen(parts, only), rounds)
    if quick:
        print("Tiny runs, which mostly measure start-up.")


def _run(parts: list[Part], rounds: int) -> None:
    console = Console(width=130)
    for count, field in by_rounds(parts, rounds).items():
        results: dict[str, Median] = medians(field, count)
        for part in parts:
            if part.field.keys() <= field.keys():
                console.print(part.table({name: results[name] for name in part.field}))
                console.print(
                    "One run each." if count == 1 else f"Medians of {count} runs.", part.remark, "\n"
                )


try:
    typer.run(benchmark)
except CowsimError as error:
    print(f"bench: {error}", file=sys.stderr)
    sys.exit(error.exit_status)
