"""This checkout and another, in turns."""

import json
import shlex
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from rich.table import Table

from bench.contest import Contestant, Median, length
from bench.measure import Sample, measure
from bench.models import COWSIM, TOPOLOGY, run_embedded
from bench.tables import new_table, times

_OTHER = ", released"
_PAPER_SECONDS = 7200


def command_in(checkout: Path) -> Path:
    return checkout.absolute() / ".venv" / "bin" / "cowsim"


def _simulate(_folder: Path, cowsim: Path) -> Sample:
    case = ("--routing", "UD_ITB", "--load", "0.005", "--messages", "1000")
    return Sample(measure([cowsim, "simulate", TOPOLOGY, *case]), 1000)


def _reproduce(arguments: str, folder: Path, cowsim: Path) -> Sample:
    command: list[str | Path] = [cowsim, "reproduce", *shlex.split(arguments), "--out", folder, "--json"]
    usage = measure(command, limit=_PAPER_SECONDS)
    return Sample(usage, json.loads(usage.output)["simulated"])


def _both(cases: Mapping[str, "partial[Sample]"], checkout: Path) -> dict[str, Contestant]:
    commands = {"": COWSIM, _OTHER: command_in(checkout)}
    return {
        name + suffix: partial(case, cowsim=command)
        for name, case in cases.items()
        for suffix, command in commands.items()
    }


def released_contestants(quick: bool, checkout: Path) -> dict[str, Contestant]:
    million = length(1_000_000, quick)
    cases = {
        "32 bytes": partial(run_embedded, "Short", million),
        "512 bytes": partial(run_embedded, "Long", million),
        **({} if quick else {"1,024 switches": partial(run_embedded, "Large", million)}),
        "simulate of 1,000 messages": partial(_simulate),
    }
    return _both(cases, checkout)


def paper_contestants(arguments: str, checkout: Path) -> dict[str, Contestant]:
    return _both({f"reproduce {arguments}".strip(): partial(_reproduce, arguments)}, checkout)


def released_table(work: str, results: Mapping[str, Median]) -> Table:
    """Both sides' work is shown, as a rule of the warm-up or a study's list of runs may have changed."""
    headings = (work, "CPU s", f"Released: {work.lower()}", "CPU s", "x its time")
    table = new_table("Beside the released version", "Case", *headings)
    for name, ours in results.items():
        if theirs := results.get(name + _OTHER):
            figures = [
                text for run in (ours, theirs) for text in (f"{run.messages:,.0f}", f"{run.seconds:.2f}")
            ]
            table.add_row(name, *figures, times(ours.seconds / theirs.seconds))
    return table
