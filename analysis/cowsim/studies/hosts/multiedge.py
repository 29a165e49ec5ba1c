"""MultiEdge: one connection striped over several Ethernet links."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from cowsim.ini.writing import ini_lines
from cowsim.report import Block, Claim, DataFile, Figure, Note, Section, Table, Text
from cowsim.report.style import COLOURS, new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.hosts import multiedge_links
from cowsim.studies.hosts.comparison import Point, comparison, draw_published, headline
from cowsim.studies.hosts.fitting import Constant, Fit, constants_table
from cowsim.studies.hosts.measures import CPU_CAUSES, cpu_percent, job, swept, values

# Percent, from the abstract of Passas, Kotsis, Karlsson and Bilas, CAC 2008. It names no link count.
BASE, POLLING, NO_COPIES, GAIN = 65, 80, 100, 66
COMPARED_LINKS = 8
TEN_GIGABIT_ONE_WAY = 88  # percent, from the MultiEdge paper of IPDPS 2007
_TOLERANCE = 5  # points

_PROTOCOLS: dict[str, dict[str, object]] = {
    "base": {"polling": "false", "copies": 1},
    "polling": {"polling": "true", "copies": 1},
    "no copies": {"polling": "false", "copies": 0},
    "polling, no copies": {"polling": "true", "copies": 0},
}


@dataclass(frozen=True)
class Links:
    count: int
    gbps: int = 1

    def __str__(self) -> str:
        return f"{self.count}x{self.gbps}"


def _measure(results: Results, links: Links, protocol: str) -> dict[str, float]:
    config, itervars = "MultiEdgeTenGigabit", _PROTOCOLS[protocol]
    if links.gbps == 1:
        config, itervars = "MultiEdgeLinks", {**itervars, "links": links.count}
    mbps = float(values(results, "throughput", config, **itervars).mean())
    cpu = {
        f"cpu_{name}": cpu_percent(results, config, scalar, **itervars) for scalar, name in CPU_CAUSES.items()
    }
    return {"mbps": mbps, "percent_of_nominal": mbps / (10 * links.count * links.gbps), **cpu}


def _share(results: Results, protocol: str, links: Links) -> float:
    return _measure(results, links, protocol)["percent_of_nominal"]


def _points(results: Results) -> list[Point]:
    base, polling, lean = (_share(results, name, Links(COMPARED_LINKS)) for name in list(_PROTOCOLS)[:3])
    return [
        Point("Base protocol", "% of nominal", BASE, base, True),
        Point("With polling", "% of nominal", POLLING, polling, True),
        Point("With no copies", "% of nominal", NO_COPIES, lean, False),
        Point("Gain from no copies", "%", GAIN, 100 * (lean / base - 1), True),
    ]


def _misses(points: Sequence[Point]) -> list[float]:
    """A gain of 66% on 65% would pass 100%, so those two cannot both be met. They are missed equally."""
    base, polling, gain = (point.simulated - point.published for point in points)
    return [polling, base - gain]


FIT = Fit(
    [
        Constant("**.resources.copyByteCost", "ns", "copying a byte", "polling"),
        Constant("**.resources.interruptCost", "us", "an interrupt", "the base protocol and the gain"),
    ],
    [job("multiedge", "MultiEdgeLinks", runs=f"$links == {COMPARED_LINKS}")],
    lambda results: [point for point in _points(results) if point.fitted],
    _misses,
)


def plan(request: Request) -> StudyPlan:
    shorter = ini_lines({"**.messages": 25}) if request.quick else []
    some = "$links == 1 || $links == 4 || $links == 8" if request.quick else ""
    others = ("MultiEdgeTenGigabit", "MultiEdgeOneWay", *multiedge_links.CONFIGS)
    return StudyPlan(
        [
            job("multiedge", "MultiEdgeLinks", *shorter, runs=some),
            *(job("multiedge", each, *shorter) for each in others),
        ]
    )


def report(results: Results, request: Request) -> Section:
    setups = [*(Links(int(count)) for count in swept(results, "MultiEdgeLinks", "links")), Links(1, 10)]
    frame = pd.DataFrame(
        {"links": links.count, "link_gbps": links.gbps, "protocol": name, **_measure(results, links, name)}
        for links in setups
        for name in _PROTOCOLS
    )
    points = _points(results)
    one_way = float(values(results, "throughput", "MultiEdgeOneWay").mean()) / 100
    alone = Point("One way on 10 Gb/s, other hosts", "% of nominal", TEN_GIGABIT_ONE_WAY, one_way, False)
    return Section(
        "MultiEdge: one connection on several links",
        [
            Text(
                "Two nodes stream to each other, and one core of each does the protocol's work. Rates are "
                "for each direction. The published figures are from the abstract of Passas, Kotsis, "
                f"Karlsson and Bilas (CAC 2008), which names no link count: we compare at {COMPARED_LINKS} "
                "links of 1 Gb/s. One set of host costs serves every run."
            ),
            *map(_agreement, points),
            headline("MultiEdge abstract", *points[:3]),
            _polling_claim(results),
            _throughput_figure(frame, points),
            *comparison("multiedge", [*points, alone], f"At {COMPARED_LINKS} links, but for the last row."),
            Note(
                "A gain of 66% on 65% would pass the nominal rate, so the abstract's figures are not all "
                "from one link count. The fit misses those two equally. On few links the core has time to "
                "spare, and the base protocol fills them. The last row is from the MultiEdge paper of "
                "2007; in our run nothing but the wire limits a one-way stream, as the bus is assumed to "
                "be fast.",
                "Differences",
            ),
            constants_table("multiedge", FIT, results),
            *_cpu_by_cause(frame, setups),
            *multiedge_links.scheduling(results),
            *multiedge_links.losses(results),
        ],
    )


def _agreement(point: Point) -> Claim:
    return Claim(
        f"{point.quantity}: within {_TOLERANCE} points of {point.published:g}{point.unit}.",
        abs(point.simulated - point.published) <= _TOLERANCE,
        f"It is {point.simulated:.1f}%, {'fitted' if point.fitted else 'predicted'}.",
    )


def _polling_claim(results: Results) -> Claim:
    slow, fast, several = (
        _share(results, "polling", links) - _share(results, "base", links)
        for links in (Links(1), Links(1, 10), Links(COMPARED_LINKS))
    )
    return Claim(
        "Polling matters only with several links.",
        max(slow, fast) <= _TOLERANCE < several,
        f"It adds {slow:.1f} points on one link of 1 Gb/s, {fast:.1f} on one of 10 Gb/s, where one interrupt "
        f"serves several frames, and {several:.1f} on {COMPARED_LINKS} links.",
    )


def _throughput_figure(frame: pd.DataFrame, points: Sequence[Point]) -> Figure:
    figure, (rate, share) = new_figure(columns=2)
    for index, name in enumerate(list(_PROTOCOLS)[:3], 1):
        own = frame[frame["protocol"] == name]
        nominal, striped = own["links"] * own["link_gbps"], own["link_gbps"] == 1
        for axes, heights in ((rate, own["mbps"] / 1000), (share, own["percent_of_nominal"])):
            axes.plot(nominal[striped], heights[striped], label=name, **series_style(index))
            axes.plot(nominal[~striped], heights[~striped], **series_style(index))
    draw_published(share, [(COMPARED_LINKS, point.published, point.fitted) for point in points[:3]])
    for axes, label in ((rate, "throughput each way (Gb/s)"), (share, "share of nominal (%)")):
        axes.set_xticks([*range(1, 9), 10], [*map(str, range(1, 9)), "1x10"])
        axes.set(
            xlabel="links of 1 Gb/s, or one of 10", ylabel=label, ylim=(0, 10.5 if axes is rate else 105)
        )
    share.legend(loc="lower left")
    return Figure("multiedge-throughput", figure)


def _cpu_by_cause(frame: pd.DataFrame, setups: Sequence[Links]) -> list[Block]:
    figure, panels = new_figure(2, 2, panel=(4.4, 2.4), sharey=True)
    for axes, name in zip(panels, _PROTOCOLS, strict=True):
        own = frame[frame["protocol"] == name]
        below = pd.Series(0.0, own.index)
        for colour, cause in zip(COLOURS, CPU_CAUSES.values(), strict=False):
            axes.bar(list(map(str, setups)), own[f"cpu_{cause}"], bottom=below, color=colour, label=cause)
            below = below + own[f"cpu_{cause}"]
        axes.set(title=name, xlabel="links x Gb/s", ylabel="use of two cores (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(CPU_CAUSES))
    shown = frame.round(1).rename(columns=lambda name: name.replace("_", " "))
    return [
        Figure("multiedge-cpu", figure, "CPU use by cause. At 50% the protocol's core is full."),
        Table(shown, "Every run. CPU use is in percent of two cores.", folded=True),
        DataFile("multiedge.csv", frame.round(3), "MultiEdge's throughput, and CPU use by cause in percent"),
    ]
