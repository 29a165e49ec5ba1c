"""Figures 2 to 6: latency or ITB use against traffic, on one network of each size."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from cowsim.report import Block, Claim, Figure, Note, Section, Table
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper import mechanisms, readings
from cowsim.studies.paper.claims import ABOUT, SAME, only, same, within
from cowsim.studies.paper.curves import Curves
from cowsim.studies.paper.points import (
    NETWORK,
    by_routing,
    monitor_points,
    points_file,
    state_census,
    traffic_words,
)

_CAPTIONS = {
    "latency": "Mean network latency on `random:N:1`. Only steady points are joined, and their bars are 95% "
    "intervals, mostly smaller than the marks. Other points stand alone, up to the first saturated one, "
    "unless they lie above the scale. Dotted lines are the saturation throughputs.",
    "itbsPerMessage": "ITBs used on `random:N:1`, up to the first saturated point; only steady points are "
    "joined. The paper counts them for a whole run, whose length it does not give.",
}


@dataclass(frozen=True)
class FigureStudy:
    number: int
    title: str
    routings: tuple[str, ...]
    claims: Callable[[Curves], list[Claim]]
    measure: str = "latency"
    sequel: Callable[[Curves], list[Block]] = lambda curves: []

    @property
    def name(self) -> str:
        return f"figure{self.number}"

    def plan(self, request: Request) -> StudyPlan:
        parts = ("", "Saturation") if self.measure == "latency" else ("",)
        reading = readings.leading(request)
        return StudyPlan([reading.job(self.name, f"Figure{self.number}{part}", request) for part in parts])

    def report(self, results: Results, request: Request) -> Section:
        points = monitor_points(results)
        is_search = points["config"].str.contains("Saturation")
        low_load = readings.leading(request).low_load_share
        curves = Curves(points[~is_search], points[is_search], self.routings, low_load)
        blocks: list[Block] = [
            Figure(self.name, curves.draw(self.measure), _CAPTIONS[self.measure]),
            *self.claims(curves),
            *self.sequel(curves),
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


def _split_and_overload(curves: Curves) -> list[Block]:
    split = "Where the latency of the first panel goes, at its steady points."
    overload = "The same runs, with those past saturation."
    return [
        Figure("figure2-split", curves.draw_split(), split),
        Figure("figure2-overload", curves.draw_overload(), overload),
        _collapse(curves),
    ]


def _collapse(curves: Curves) -> Note:
    curve = curves.points.query("routing == 'UD_ITB' and traffic == '32'")
    text = (
        "A NIC never refuses an in-transit packet, so past saturation such packets pile up in the hosts, and "
        "links spend their time on packets that get no further. This follows from the model's rules; the "
        "paper does not discuss it."
    )
    if not curve.empty:
        best, last = (curve.sort_values(column).iloc[-1] for column in ("accepted", "offered"))
        text += (
            f" With 32 bytes, UD_ITB accepts up to {best['accepted']:.4f} flits/ns/host, with at most "
            f"{best['poolPeak'] / 1024:.1f} KiB in a pool. Offered {last['offered']:.4f}, it accepts "
            f"{last['accepted']:.4f}, with {last['poolPeak'] / 1024:.1f} KiB."
        )
    return Note(text, "Throughput collapses past saturation")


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


def _detector_slowdown(curves: Curves) -> "pd.Series[float]":
    latency = _steady(curves, "latency")
    return latency["UD_ITB_DET"] / latency["UD_ITB"]


def _where_slower(curves: Curves) -> list[Block]:
    slowdown = _detector_slowdown(curves)
    slower = slowdown.index[slowdown > 1 + SAME]
    if slower.empty:
        return []
    itbs = curves.at_each_load("itbsPerMessage").loc[slower]
    share = itbs["UD_ITB_DET"] / itbs["UD_ITB"]
    load = (curves.at_each_load("offered")["UD_ITB"] / curves.saturation()["UD"]).loc[slower]
    text = (
        f"UD_ITB_DET is the slower at {load.min():.1f} to {load.max():.1f} times UD's saturation. There it "
        f"uses {share.min():.0%} to {share.max():.0%} of UD_ITB's ITBs: a host's detector turns off when "
        "its own packets flow freely, and it returns to UD's paths until it meets their congestion again. "
        "The gap closes if a packet's length is read as its payload alone, as the detector then never turns "
        "off; but the paper's does, in Figure 7. It halves if the injection delay includes the source queue. "
        "`cowsim reproduce causes` runs these experiments."
    )
    return [Note(text, "Where we differ")]


def _by_contention(curves: Curves) -> list[Claim]:
    highest = _detector_slowdown(curves).groupby(NETWORK).max()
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
            "Its highest share",
            share.max(),
            lowest=1 - SAME,
        ),
    ]


_DETECTOR = ("UD", "UD_ITB", "UD_ITB_DET")
FIGURE2 = FigureStudy(
    2, "Slow firmware", ("UD", "UD_ITB", "UD_ITB_5x"), _slow_firmware, sequel=_split_and_overload
)
FIGURE3 = FigureStudy(3, "ITBs by message length", ("UD", "UD_MITB", "UD_ITB", "UD_ITB_ML"), _by_length)
FIGURE4 = FigureStudy(4, "ITBs for half of the messages", ("UD", "UD_ITB", "UD_ITB_50"), _by_chance)
FIGURE5 = FigureStudy(5, "ITBs only under contention", _DETECTOR, _by_contention, sequel=_where_slower)
FIGURE6 = FigureStudy(6, "How many ITBs the detector uses", _DETECTOR, _itb_use, "itbsPerMessage")
