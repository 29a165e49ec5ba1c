"""Figures 2 to 6: latency or ITB use against traffic, on one network of each size."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from cowsim.report import Block, Claim, Figure, Note, Section, Table
from cowsim.results import Results
from cowsim.studies import Plan, Request
from cowsim.studies.paper import differences, mechanisms
from cowsim.studies.paper.claims import ABOUT, SAME, only, same, within
from cowsim.studies.paper.curves import Curves
from cowsim.studies.paper.points import (
    NETWORK,
    by_routing,
    job,
    monitor_points,
    points_file,
    state_census,
    traffic_words,
)

_CAPTIONS = {
    "latency": "Mean network latency on `random:N:1`, with 95% intervals for steady points. "
    "Those in the grey band lie above the scale.",
    "itbsPerMessage": "ITBs used, on `random:N:1`. The paper counts them for a run; we divide by its messages.",
}


@dataclass(frozen=True)
class FigureStudy:
    number: int
    title: str
    routings: tuple[str, ...]
    claims: Callable[[Curves], list[Claim]]
    measure: str = "latency"
    with_split: bool = False

    @property
    def name(self) -> str:
        return f"figure{self.number}"

    def plan(self, request: Request) -> Plan:
        parts = ("", "Saturation") if self.measure == "latency" else ("",)
        return Plan([job(self.name, f"Figure{self.number}{part}", request) for part in parts])

    def report(self, results: Results, request: Request) -> Section:
        points = monitor_points(results)
        is_search = points["config"].str.contains("Saturation")
        curves = Curves(
            points[~is_search].reindex(columns=points.columns.union(["step"])),
            points[is_search],
            self.routings,
        )
        blocks: list[Block] = []
        if not curves.points.empty:
            caption = f"{_CAPTIONS[self.measure]} A curve ends at its first saturated point."
            blocks += [Figure(self.name, curves.draw(self.measure), caption)]
        blocks += self.claims(curves)
        if self.number in differences.FIGURES:
            blocks += [Note(differences.FIGURES[self.number], "Where we differ")]
        if self.with_split and not curves.points.empty:
            caption = "Where the latency of the first panel goes, at its steady points."
            blocks += [Figure(f"{self.name}-split", curves.draw_split(), caption)]
        blocks += [
            _listing(curves.points),
            state_census(curves.points),
            points_file(self.name, points, results),
        ]
        return Section(f"Figure {self.number}. {self.title}", blocks)


def _listing(points: pd.DataFrame) -> Table:
    points = points.sort_values([*NETWORK, "routing", "step"])
    columns = {
        ("", "Traffic"): points["traffic"].map(traffic_words),
        ("", "Switches"): points["switches"],
        ("", "Routing"): points["routing"],
        ("", "Run"): points["number"],
        ("", "State"): points["state"],
        ("Flits/ns/host", "Offered"): points["offered"].round(5),
        ("Flits/ns/host", "Accepted"): points["accepted"].round(5),
        ("Network latency (ns)", "Mean"): points["latency"],
        ("Network latency (ns)", "\N{PLUS-MINUS SIGN}95%"): points["latencyCi95"].round(),
        ("Messages", "Delivered"): points["delivered"],
        ("Messages", "Undelivered"): points["undelivered"],
    }
    return Table(pd.DataFrame(columns), "Every point, with its state and undelivered messages", folded=True)


def _slow_firmware(curves: Curves) -> list[Claim]:
    latency, throughput = curves.low_load_latency(), curves.saturation()
    short, long = only(latency, traffic="32"), only(latency, traffic="512")
    return [
        within(
            "With firmware five times slower, the latency of short messages about doubles.",
            "UD_ITB_5x / UD at low load",
            short["UD_ITB_5x"] / short["UD"],
            2 * (1 - ABOUT),
            2 * (1 + ABOUT),
        ),
        within(
            "The slow firmware matters less to long messages, whose latency is far from doubled.",
            "UD_ITB_5x / UD at low load",
            long["UD_ITB_5x"] / long["UD"],
            highest=1.5,
        ),
        same(
            "The slow firmware costs no throughput.",
            "UD_ITB_5x / UD_ITB",
            throughput["UD_ITB_5x"] / throughput["UD_ITB"],
        ),
    ]


def _by_length(curves: Curves) -> list[Claim]:
    return [
        *mechanisms.length_throughput(curves.throughput_factors()),
        *mechanisms.length_latency(curves.latency_increases()),
    ]


def _by_chance(curves: Curves) -> list[Claim]:
    return [
        *mechanisms.half_latency(curves.latency_increases()),
        *mechanisms.half_throughput(curves.throughput_factors()),
    ]


def _steady(curves: Curves, measure: str) -> pd.DataFrame:
    steady = curves.points[curves.points["state"] == "steady"]
    return by_routing(steady, measure, curves.routings, [*NETWORK, "step"])


def _by_contention(curves: Curves) -> list[Claim]:
    latency = _steady(curves, "latency")
    highest = (latency["UD_ITB_DET"] / latency["UD_ITB"]).groupby(NETWORK).max()
    long = only(curves.low_load_latency(), traffic="512")
    return [
        *mechanisms.detector_latency(curves.latency_increases()),
        within(
            "At no steady load is UD_ITB_DET slower than UD_ITB.",
            "The highest UD_ITB_DET / UD_ITB",
            highest,
            highest=1 + SAME,
        ),
        *mechanisms.detector_throughput(curves.throughput_factors()),
        same(
            "With long messages, the two differ little in latency.",
            "UD_ITB_DET / UD_ITB at low load",
            long["UD_ITB_DET"] / long["UD_ITB"],
        ),
    ]


def _itb_use(curves: Curves) -> list[Claim]:
    steady = _steady(curves, "itbsPerMessage").groupby(NETWORK)
    itbs = curves.at_each_load("itbsPerMessage")
    share = (itbs["UD_ITB_DET"] / itbs["UD_ITB"]).groupby(NETWORK)
    return [
        within("UD uses no ITBs.", "Its highest use", itbs["UD"].groupby(NETWORK).max(), highest=0),
        within(
            "UD_ITB uses as many at every load.",
            "Its highest use / its lowest",
            steady["UD_ITB"].max() / steady["UD_ITB"].min(),
            highest=1 + 2 * SAME,
        ),
        within(
            "At the lowest load on 64 switches, UD_ITB_DET uses under a tenth of UD_ITB's.",
            "Its share",
            only(share.first().to_frame("share"), switches=64, traffic="32")["share"],
            highest=0.1,
        ),
        within(
            "As the load grows, it comes to use as many as UD_ITB.",
            "Its share at the highest load",
            share.last(),
            lowest=1 - SAME,
        ),
    ]


_DETECTOR = ("UD", "UD_ITB", "UD_ITB_DET")
FIGURE2 = FigureStudy(2, "Slow firmware", ("UD", "UD_ITB", "UD_ITB_5x"), _slow_firmware, with_split=True)
FIGURE3 = FigureStudy(3, "ITBs by message length", ("UD", "UD_MITB", "UD_ITB", "UD_ITB_ML"), _by_length)
FIGURE4 = FigureStudy(4, "ITBs for half of the messages", ("UD", "UD_ITB", "UD_ITB_50"), _by_chance)
FIGURE5 = FigureStudy(5, "ITBs only under contention", _DETECTOR, _by_contention)
FIGURE6 = FigureStudy(6, "How many ITBs the detector uses", _DETECTOR, _itb_use, "itbsPerMessage")
