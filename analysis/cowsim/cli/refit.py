"""`cowsim refit`: fit the constants of a host model to its published figures again."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from cowsim.cli.options import Jobs, JsonOutput, Scheduler
from cowsim.cli.output import print_json, print_table
from cowsim.ini.description import (
    Verbatim,
)
from cowsim.ini.writing import ini_lines


def command(
    name: Annotated[
        str,
        typer.Argument(
            metavar="MODEL", help="gamma, elan4, multiedge, netpipe-myrinet, marenostrum5 or lumi."
        ),
    ],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="An ini line: another assumption, or a first guess."),
    ] = None,
    json: JsonOutput = False,
    workers: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Fit a host model's constants to its published figures, and print them as ini lines."""
    from cowsim.studies.hosts.fits import find_fit
    from cowsim.studies.hosts.fitting import refit

    fitted = refit(find_fit(name), settings or (), workers, scheduler)
    for warning in fitted.warnings:
        print(f"cowsim: warning: {warning}", file=sys.stderr)
    if json:
        print_json({"constants": fitted.settings, "points": list(map(asdict, fitted.points))})
        return
    print(*ini_lines({key: Verbatim(value) for key, value in fitted.settings.items()}), sep="\n")
    print()
    print_table(
        ["fitted to", "unit", "published", "simulated", "error (%)"],
        ((p.quantity, p.unit, p.published, p.simulated, round(p.error_percent, 1)) for p in fitted.points),
    )
