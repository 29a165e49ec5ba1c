"""Turning measured values into claims. The paper's words get these fixed margins."""

import math

import pandas as pd

from cowsim.report import Claim
from cowsim.studies.paper.points import traffic_words

SAME = 0.05  # "the same"
ABOUT = 0.2  # "about", and agreement with a published factor
LATENCY_POINTS = 6  # agreement with a published percentage
TIGHT_SHARE = 0.1  # the same two, by the tight margins
TIGHT_POINTS = 2


def _listed(values: "pd.Series[float]") -> str:
    """By network size for each traffic, or else one by one with their labels."""
    if "switches" not in values.index.names:
        return "; ".join(f"{value:.2f} ({label})" for label, value in values.items())
    parts = []
    for traffic, own in values.groupby("traffic"):
        numbers = ", ".join(f"{value:.2f}" for value in own)
        sizes = ", ".join(f"{size:.0f}" for size in own.index.get_level_values("switches"))
        parts.append(f"{numbers} at {sizes} switches ({traffic_words(str(traffic))})")
    return "; ".join(parts)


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
    evidence = f"{measure} must be {bounds}, and is {_listed(known)}."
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
