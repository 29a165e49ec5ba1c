"""Turning measured values into claims. The paper's words get these fixed margins."""

import math
from collections.abc import Hashable

import pandas as pd

from cowsim.report import Claim
from cowsim.studies.paper.points import traffic_words

SAME = 0.05  # "the same"
ABOUT = 0.2  # "about", and agreement with a published factor
LATENCY_POINTS = 6  # agreement with a published percentage

_LEVEL_WORDS = {"traffic": traffic_words, "switches": "{:.0f} switches".format}


def _case(levels: list[Hashable], key: Hashable) -> str:
    parts = zip(levels, key if isinstance(key, tuple) else (key,), strict=True)
    return ", ".join(_LEVEL_WORDS.get(str(level), str)(part) for level, part in parts if level != "topology")


def within(
    statement: str,
    measure: str,
    values: "pd.Series[float]",
    lowest: float = -math.inf,
    highest: float = math.inf,
) -> Claim:
    """Holds if every value lies between the bounds. The evidence gives the bounds and each value."""
    known = values.dropna()
    if known.empty:
        return Claim(statement, None, "The runs that it needs are missing.")
    if math.isinf(lowest) or math.isinf(highest):
        bounds = f"at most {highest:g}" if math.isinf(lowest) else f"at least {lowest:g}"
    else:
        bounds = f"{lowest:g} to {highest:g}"
    cases = "; ".join(f"{value:.2f} ({_case(list(known.index.names), key)})" for key, value in known.items())
    evidence = f"{measure} must be {bounds}, and is {cases}."
    if not known.between(lowest, highest).all():
        return Claim(statement, False, evidence)
    if len(known) < len(values):
        return Claim(statement, None, f"{evidence} The runs of other cases are missing.")
    return Claim(statement, True, evidence)


def same(statement: str, measure: str, ratios: "pd.Series[float]") -> Claim:
    return within(statement, measure, ratios, 1 - SAME, 1 + SAME)


def only(frame: pd.DataFrame, **levels: object) -> pd.DataFrame:
    """The rows whose index has these values; a tuple allows several."""
    for level, wanted in levels.items():
        frame = frame[frame.index.isin(wanted if isinstance(wanted, tuple) else (wanted,), level=level)]
    return frame
