"""When does an in-transit buffer beat a virtual lane?"""

import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table, Text
from cowsim.report.style import new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper.points import STATES, job

_PARTS = ("", "Latency", "Bounds", "Overload", "Bytes", "Buffer", "Delay")
_SCHEMES = {
    "UD": "up*/down*",
    "UD_ITB": "UD_ITB",
    "QUEUE": "an ITB at every switch",
    "DFSSSP": "fewest lanes (DFSSSP)",
    "MIN": "a lane a hop (MIN)",
}
_WITH_ITBS, _WITH_LANES = ["UD_ITB", "QUEUE"], ["DFSSSP", "MIN"]
_LINK_LOAD = 12.5  # flits/ns at 100 Gb/s
# What the ini file sets where a configuration does not vary it.
_USUAL = {"queueing": "voq", "bytes": 2048, "buffer": 64, "delay": 475}
_SWEEPS = {"bytes": "Message (B)", "buffer": "Buffer (KiB)", "delay": "In-transit delay (ns)"}
_TRACE = ["config", "number", "run", "seedset", "version", "kernel", "net", "routing", *_USUAL, "dataLanes"]
_MEASURES = [
    "state",
    "saturation",
    "saturationAbove",
    "offered",
    "accepted",
    "latency",
    "latencyCi95",
    "poolPeak",
]
# A search stops within 2.2%, and each network is one draw of routes and arrivals.
_TIE = 0.05


def plan(request: Request) -> StudyPlan:
    return StudyPlan([job("lanes", f"Lanes{part}", request) for part in _PARTS])


def _points(results: Results) -> pd.DataFrame:
    points = results.wide("monitor").merge(results.wide("subnet")[["run", "dataLanes"]], on="run")
    points = points.reindex(columns=[*_TRACE, *_MEASURES]).astype({"queueing": object}).fillna(_USUAL)
    return points.astype(dict.fromkeys(_SWEEPS, int)).assign(
        state=points["state"].map(STATES),
        part=points["config"].str.removeprefix("Lanes").str.removesuffix("Quick"),
        share=points["saturation"] / _LINK_LOAD,
        pool=points["poolPeak"] / 1024,
        micros=points["latency"] / 1000,
    )


def _by_scheme(points: pd.DataFrame, keys: list[str], measure: str) -> pd.DataFrame:
    table = points.pivot_table(index=keys, columns="routing", values=measure, sort=False)
    return table.reindex(columns=list(_SCHEMES))


def _table(values: pd.DataFrame, digits: int, caption: str) -> Table:
    shown = values.dropna(axis="columns", how="all").round(digits).rename(columns=_SCHEMES).reset_index()
    return Table(shown.rename(columns={"net": "Network", "queueing": "Inputs", **_SWEEPS}), caption)


def _itbs_over_lanes(shares: pd.DataFrame) -> "pd.Series[float]":
    return (shares[_WITH_ITBS].max(axis="columns") / shares[_WITH_LANES].max(axis="columns")).dropna()


def _verdict(ratios: "pd.Series[float]") -> Text:
    def cases(chosen: "pd.Series[float]") -> str:
        pairs = zip(chosen.index, chosen, strict=True)
        named = (f"{net} {queueing} ({ratio:.2f})" for (net, queueing), ratio in pairs)
        return ", ".join(named) or "none"

    return Text(
        f"The better scheme with ITBs over the better with lanes. ITBs lead by more than {_TIE:.0%} on: "
        f"{cases(ratios[ratios > 1 + _TIE])}. Lanes lead on: {cases(ratios[ratios < 1 - _TIE])}. "
        f"They are level on: {cases(ratios[ratios.between(1 - _TIE, 1 + _TIE)])}."
    )


def _saturation_figure(shares: pd.DataFrame) -> Figure:
    kinds = shares.index.unique("queueing")
    figure, panels = new_figure(1, len(kinds), panel=(5, 3.8), sharey=True)
    for panel, queueing in zip(panels, kinds, strict=True):
        table = shares.xs(queueing, level="queueing")[::-1]
        for index, (routing, label) in enumerate(_SCHEMES.items()):
            panel.plot(100 * table[routing], table.index, ls="", label=label, **series_style(index))
        panel.set(title=str(queueing).upper(), xlabel="Saturation (% of a host's link)", xlim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return Figure("lanes", figure, "Saturation throughput of the five schemes.")


def _networks(searches: pd.DataFrame) -> list[Block]:
    keys = ["net", "queueing"]
    shares = _by_scheme(searches, keys, "share")
    gains = (shares["UD_ITB"] / shares["UD"]).dropna()
    lanes = _by_scheme(searches, ["net"], "dataLanes")[_WITH_LANES]
    return [
        _saturation_figure(shares),
        _table(shares, 3, "Saturation throughput, as payload over the rate of a host's link."),
        _verdict(_itbs_over_lanes(shares)),
        Claim(
            "On this fabric too, ITBs never carry less than plain up*/down*.",
            None if gains.empty else bool(gains.min() >= 1 - _TIE),
            f"UD_ITB carries {gains.min():.2f} to {gains.max():.2f} times as much.",
        ),
        _table(lanes, 0, "Lanes used. They share the port's buffer; the other schemes have one."),
        _table(
            _by_scheme(searches, keys, "pool")[_WITH_ITBS],
            0,
            "The fullest ITB pool of any host at 90% of the scheme's own saturation, in KiB.",
        ),
    ]


def _bounds(results: Results) -> list[Block]:
    surveyed = results.scalars[results.scalars["name"] == "throughputBound"].merge(results.runs, on="run")
    if surveyed.empty:
        return []
    caption = (
        "The load that fills the busiest link. A saturation can lie above it where few pairs of hosts use "
        "that link: their queues grow, but 97% of all the load still arrives while the search watches."
    )
    return [_table(_by_scheme(surveyed, ["net"], "value") / _LINK_LOAD, 3, caption)]


def _overload(points: pd.DataFrame) -> list[Block]:
    if points.empty:
        return []
    carried = _by_scheme(points, ["net"], "accepted") / _LINK_LOAD
    pools = _by_scheme(points, ["net"], "pool")[_WITH_ITBS]
    return [
        _table(carried, 3, "Throughput when each host offers 60% of its link, with VOQ inputs."),
        _table(pools, 0, "The fullest ITB pool at the end of those runs, in KiB. It has no limit."),
    ]


def _sweep(points: pd.DataFrame, variable: str) -> list[Block]:
    varied = points[points["part"] == variable.title()]
    if varied.empty:
        return []
    usual = points[(points["part"] == "") & (points["queueing"] == "voq") & points["net"].isin(varied["net"])]
    both = pd.concat([varied, usual[usual["routing"].isin(varied["routing"])]]).sort_values(variable)
    keys = ["net", variable]
    return [
        _table(_by_scheme(both, keys, "share"), 3, "Saturation throughput with VOQ inputs."),
        _table(_by_scheme(both, keys, "micros"), 1, "Network latency at 90% of that, in µs."),
        _table(_by_scheme(both, keys, "pool")[_WITH_ITBS], 0, "The fullest ITB pool there, in KiB."),
    ]


def report(results: Results, request: Request) -> Section:
    points = _points(results)
    blocks: list[Block] = [
        Text(
            "Shortest paths on a lossless network can deadlock. Up*/down* avoids that by giving some of "
            "them up, an ITB by taking the packet through a host, and a lane by giving it a buffer of its "
            "own. Unless a table says otherwise, links run at 100 Gb/s, traffic is uniform, messages have "
            "2,048 bytes, every switch port has 64 KiB and an ITB takes 475 ns. The hosts' ITB pools are "
            "memory beyond that."
        )
    ]
    if not (searches := points[points["part"] == ""]).empty:
        blocks += _networks(searches)
    blocks += [*_bounds(results), *_overload(points[points["part"] == "Overload"])]
    if not (light := points[points["part"] == "Latency"]).empty:
        latencies = _by_scheme(light, ["net"], "latency")
        blocks.append(_table(latencies, 0, "Network latency at 1% of a host's link, in ns."))
    for variable in _SWEEPS:
        blocks += _sweep(points, variable)
    units = "Loads are in payload flits/ns/host, latencies in ns, the buffer in KiB and the pool in bytes."
    measured = points[points["part"] != "Bounds"]
    if unsure := int((measured["state"] == "too short").sum()):
        blocks.append(
            Text(
                f"{unsure} of the {len(measured)} points are too short to be called steady, "
                "so their latencies are rough."
            )
        )
    blocks.append(DataFile("lanes.csv", measured[[*_TRACE, *_MEASURES]], units))
    return Section("In-transit buffers against virtual lanes", blocks)
