"""The two measures of the paper's tables, its values of them, and what counts as agreement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from cowsim.studies.paper.claims import ABOUT, LATENCY_POINTS, TIGHT_POINTS, TIGHT_SHARE
from cowsim.studies.paper.points import NETWORK, by_routing, factors, increases

ROW = ["traffic", "switches", "routing"]
SUMMARY = ["min", "max", "avg"]
PAPER_SUMMARY = [f"paper_{name}" for name in SUMMARY]
CSV_COLUMNS = ["table", "metric", *ROW, *SUMMARY, *PAPER_SUMMARY]


@dataclass(frozen=True)
class Metric:
    name: str  # in tables.csv
    label: str
    plural: str
    scalar: str
    against_ud: Callable[[pd.DataFrame], pd.DataFrame]
    agreement: str
    margin: Callable[["pd.Series[float]"], "pd.Series[float] | float"]  # around published values

    def pairs(self, points: pd.DataFrame, others: Sequence[str] = ()) -> pd.DataFrame:
        """A row for each network and routing, whose `value` sets it against UD on that very network."""
        keys = [*NETWORK, *others]
        values = by_routing(points, self.scalar, list(dict.fromkeys(["UD", *points["routing"]])), keys)
        return self.against_ud(values).reset_index().melt(keys, var_name="routing")

    def misses(self, rows: pd.DataFrame) -> "pd.Series[bool]":
        return (rows["avg"] - rows["paper_avg"]).abs() > self.margin(rows["paper_avg"])


THROUGHPUT = Metric(
    "throughput_factor",
    "Saturation throughput (times UD's)",
    "throughput factors",
    "saturation",
    factors,
    f"{ABOUT:.0%}",
    lambda paper: ABOUT * paper,
)
LATENCY = Metric(
    "latency_increase_percent",
    "Latency at low load (% above UD's)",
    "latency increases",
    "latency",
    increases,
    f"{LATENCY_POINTS} points",
    lambda paper: LATENCY_POINTS,
)
# The same metrics with the tight margins, by name.
TIGHT = {
    THROUGHPUT.name: replace(
        THROUGHPUT, agreement=f"{TIGHT_SHARE:.0%}", margin=lambda paper: TIGHT_SHARE * paper
    ),
    LATENCY.name: replace(LATENCY, agreement=f"{TIGHT_POINTS} points", margin=lambda paper: TIGHT_POINTS),
}


def published(number: int) -> pd.DataFrame:
    rows = pd.read_csv(Path(__file__).with_name("published.csv"), dtype={"traffic": str})
    return rows[rows["table"] == number].rename(columns=dict(zip(SUMMARY, PAPER_SUMMARY, strict=True)))
