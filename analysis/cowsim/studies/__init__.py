"""The studies of `cowsim reproduce`: what each one runs, and what it makes of the results.

A study is an object with the two methods of `Study`. A module with the functions `plan` and `report` will do.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from cowsim.errors import InputError
from cowsim.kernels import Kernel

if TYPE_CHECKING:
    from cowsim.campaign import Job
    from cowsim.report import Section
    from cowsim.results import Results

# Name -> "module" or "module:object" under cowsim.studies, in the order of the report.
STUDIES: dict[str, str] = {
    # The ITB paper.
    "figure2": "paper.figures:FIGURE2",
    "figure3": "paper.figures:FIGURE3",
    "figure4": "paper.figures:FIGURE4",
    "figure5": "paper.figures:FIGURE5",
    "figure6": "paper.figures:FIGURE6",
    "figure7": "paper.pulse",
    "table1": "paper.tables:TABLE1",
    "table2": "paper.tables:TABLE2",
    "table3": "paper.tables:TABLE3",
    "table4": "paper.tables:TABLE4",
    "table5": "paper.tables:TABLE5",
    "table6": "paper.tables:TABLE6",
    "causes": "paper.causes",
    # Beyond the paper.
    "routings": "routings",
    "lanes": "lanes",
    "coverage": "coverage",
    "gamma": "hosts.gamma",
    "elan4": "hosts.elan4",
    "multiedge": "hosts.multiedge",
    "netpipe": "netpipe",
    "collectives": "apps.collectives",
    "applications": "apps.applications",
}

PAPER_STUDIES = tuple(name for name in STUDIES if name.startswith(("figure", "table")))


class ReadingChoice(StrEnum):
    """Which reading of the ITB paper to follow; see `paper.readings`."""

    DEFAULT = "default"
    PLAIN = "plain"
    BOTH = "both"


@dataclass(frozen=True)
class Request:
    """What the user asked for. `reproduce` itself applies the seed and the run filter to every job."""

    quick: bool = False
    kernel: Kernel = Kernel.EMBEDDED
    seed: int = 0
    run_filter: str = ""
    reading: ReadingChoice = ReadingChoice.DEFAULT


@dataclass(frozen=True)
class StudyPlan:
    """The runs of a study. Its results are found by configuration name, so no two studies may share one."""

    jobs: Sequence[Job] = ()
    # These run under OMNeT++ whatever the kernel asked for, with the extra libraries and NED folders.
    omnetpp_jobs: Sequence[Job] = ()
    libraries: Sequence[Path] = ()
    ned_path: Sequence[Path] = ()
    # A sentence for each part left out, with the reason. It is printed, and shown in the study's section.
    not_run: Sequence[str] = ()


Plan = StudyPlan  # its released name


class Study(Protocol):
    def plan(self, request: Request) -> StudyPlan: ...

    def report(self, results: Results, request: Request) -> Section:
        """Draws the study's own runs, less any that failed. It is called inside `report.style.styled()`."""


def study_name(text: str) -> str:
    """The registered name for what a user typed."""
    name = text.strip().lower()
    if name not in STUDIES:
        raise InputError(f"there is no study {text!r}; the studies are {', '.join(STUDIES)}")
    return name


def load_study(name: str) -> Study:
    return cast(Study, pkgutil.resolve_name(f"{__name__}.{STUDIES[name]}"))
