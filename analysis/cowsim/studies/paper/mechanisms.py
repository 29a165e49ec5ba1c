"""What the paper says of each mechanism.

Each function takes throughput factors or latency increases (%), with a row for each traffic and network
size and a column for each routing. The tables pass means over topologies, and the figures their one network.
"""

import pandas as pd

from cowsim.report import Claim
from cowsim.studies.paper.claims import ABOUT, SAME, only, same, within

# At 8 switches the paper finds hardly any gain to keep or lose.
_LARGER = (16, 32, 64)
_NEGLIGIBLE_PERCENT = 3.6


def length_throughput(factor: pd.DataFrame) -> list[Claim]:
    smaller, largest = only(factor, switches=(8, 16, 32)), only(factor, switches=64)
    return [
        same(
            "Up to 32 switches, UD_ITB_ML has the throughput of UD_ITB.",
            "UD_ITB_ML / UD_ITB",
            smaller["UD_ITB_ML"] / smaller["UD_ITB"],
        ),
        within(
            "At 64 switches it falls a little short of UD_ITB.",
            "UD_ITB_ML / UD_ITB",
            largest["UD_ITB_ML"] / largest["UD_ITB"],
            1 - ABOUT,
            1,
        ),
        within(
            "From 16 switches on, UD_MITB carries more than UD.",
            "UD_MITB / UD",
            only(factor, switches=_LARGER)["UD_MITB"],
            lowest=1 + SAME,
        ),
        within(
            "From 16 switches on, UD_MITB carries clearly less than UD_ITB.",
            "UD_MITB / UD_ITB",
            only(factor, switches=_LARGER)["UD_MITB"] / only(factor, switches=_LARGER)["UD_ITB"],
            highest=1 - SAME,
        ),
    ]


def length_latency(increase: pd.DataFrame) -> list[Claim]:
    larger = only(increase, switches=_LARGER)
    return [
        within(
            "From 16 switches on, UD_ITB_ML removes a part of UD_ITB's latency overhead, but not all.",
            "UD_ITB_ML's share of the overhead",
            larger["UD_ITB_ML"] / larger["UD_ITB"],
            SAME,
            1 - SAME,
        ),
        within(
            "From 16 switches on, UD_MITB removes most of it.",
            "UD_MITB's share of the overhead",
            larger["UD_MITB"] / larger["UD_ITB"],
            highest=0.5,
        ),
    ]


def half_throughput(factor: pd.DataFrame) -> list[Claim]:
    larger = only(factor, switches=_LARGER)
    return [
        within(
            "From 32 switches on, UD_ITB at least doubles UD's throughput.",
            "UD_ITB / UD",
            only(factor, switches=(32, 64))["UD_ITB"],
            lowest=2,
        ),
        within(
            "From 16 switches on, UD_ITB_50 still carries more than UD.",
            "UD_ITB_50 / UD",
            larger["UD_ITB_50"],
            lowest=1 + SAME,
        ),
        within(
            "From 16 switches on, it gives up much of UD_ITB's gain in throughput.",
            "The share of the gain that it keeps",
            (larger["UD_ITB_50"] - 1) / (larger["UD_ITB"] - 1),
            highest=1 - ABOUT,
        ),
    ]


def half_latency(increase: pd.DataFrame) -> list[Claim]:
    return [
        within(
            "UD_ITB_50 has about half of UD_ITB's latency overhead.",
            "Its share of the overhead",
            increase["UD_ITB_50"] / increase["UD_ITB"],
            0.5 * (1 - ABOUT),
            0.5 * (1 + ABOUT),
        )
    ]


def detector_throughput(factor: pd.DataFrame) -> list[Claim]:
    return [
        same(
            "UD_ITB_DET has the throughput of UD_ITB.",
            "UD_ITB_DET / UD_ITB",
            factor["UD_ITB_DET"] / factor["UD_ITB"],
        )
    ]


def detector_latency(increase: pd.DataFrame) -> list[Claim]:
    short = only(increase, traffic="32")
    return [
        within(
            "At low load, UD_ITB_DET's latency is negligibly above UD's.",
            "The increase in percent",
            increase["UD_ITB_DET"],
            highest=_NEGLIGIBLE_PERCENT,
        ),
        within(
            "With short messages, it removes most of UD_ITB's latency overhead.",
            "Its share of the overhead",
            short["UD_ITB_DET"] / short["UD_ITB"],
            highest=0.33,
        ),
    ]
