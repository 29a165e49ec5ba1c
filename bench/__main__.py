"""`make bench`."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from bench.apps import app_contestants, app_table
from bench.contest import contestants, medians
from bench.htsim import packet_contestants, packet_table
from bench.tables import scaling_table, speed_table
from cowsim.errors import CowsimError, InputError


def benchmark(
    booksim: Annotated[Path | None, typer.Option(help="BookSim 2's executable.")] = None,
    omnetpp: Annotated[Path | None, typer.Option(help="OMNeT++'s folder.")] = None,
    loggopsim: Annotated[Path | None, typer.Option(help="The folder of LogGOPSim and txt2bin.")] = None,
    quick: Annotated[bool, typer.Option(help="One tiny round, to see that it works.")] = False,
    htsim: Annotated[Path | None, typer.Option(envvar="HTSIM", help="htsim's RoCE executable.")] = None,
) -> None:
    if htsim and not shutil.which(htsim.absolute()):
        raise InputError("HTSIM must be the executable htsim_roce", htsim)
    if booksim and not shutil.which(booksim.absolute()):
        raise InputError("BOOKSIM must be BookSim 2's executable", booksim)
    if omnetpp and not shutil.which(omnetpp / "bin" / "opp_run"):
        raise InputError("OMNETPP must be OMNeT++'s folder, which holds bin/opp_run", omnetpp)
    if loggopsim and not all(shutil.which(loggopsim.absolute() / name) for name in ("LogGOPSim", "txt2bin")):
        raise InputError("LOGGOPSIM must be the folder that holds LogGOPSim and txt2bin", loggopsim)
    rounds = 1 if quick else 5
    results = medians(contestants(quick, booksim and booksim.absolute(), omnetpp), rounds)
    console = Console(width=130)
    console.print(speed_table(results), scaling_table(results))
    console.print(app_table(medians(app_contestants(quick, loggopsim and loggopsim.absolute()), rounds)))
    console.print(
        "One tiny round, which mostly measures start-up." if quick else f"Medians of {rounds} runs."
    )
    console.print(packet_table(medians(packet_contestants(quick, htsim and htsim.absolute()), rounds)))
    if htsim:
        console.print("htsim differs from ours: PAUSE, not credits; store-and-forward; and acknowledgements.")
    if booksim:
        console.print("BookSim's flow control differs from ours: credits, not STOP/GO, and no ITBs.")
    else:
        console.print("For the ratios to BookSim 2 and OMNeT++: make bench BOOKSIM=PROGRAM OMNETPP=FOLDER")


try:
    typer.run(benchmark)
except CowsimError as error:
    print(f"bench: {error}", file=sys.stderr)
    sys.exit(error.exit_status)
