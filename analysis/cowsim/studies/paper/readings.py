"""The readings of the paper: each is one set of choices, for all its studies, where its text names none.

The choices themselves are in simulations/paper.ini.
"""

from dataclasses import dataclass

import pandas as pd

from cowsim.campaign import Job
from cowsim.studies import ReadingChoice, Request
from cowsim.studies.paper.points import LOW_LOAD_SHARE, job


@dataclass(frozen=True)
class Reading:
    name: str
    suffix: str  # of its configurations
    low_load_share: float  # of UD's saturation
    routes: str

    def job(self, study: str, config: str, request: Request) -> Job:
        return job(study, config + self.suffix, request)

    def own(self, points: pd.DataFrame) -> pd.DataFrame:
        return points[points["config"].str.contains(PLAIN.suffix) == (self is PLAIN)]

    def __str__(self) -> str:
        return f"{self.routes}, and low load at {self.low_load_share:.0%} of UD's saturation"


DEFAULT = Reading(
    "default", "", LOW_LOAD_SHARE, "the most central switch as the root, a uniform draw among equal paths"
)
PLAIN = Reading(
    "plain",
    "Plain",
    0.05,
    "the first root of a tree with the fewest levels, the first path that a search finds",
)


def leading(request: Request) -> Reading:
    """That of the figures, the claims and tables.csv."""
    return PLAIN if request.reading is ReadingChoice.PLAIN else DEFAULT


def tabulated(request: Request) -> tuple[Reading, ...]:
    return (DEFAULT,) if request.reading is ReadingChoice.DEFAULT else (DEFAULT, PLAIN)
