"""Every routing beside the LP bound, and what UD_ITB_QUEUE and UD_ITB_STAGED gain and cost."""

import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table, Text
from cowsim.report.style import new_figure, routing_style, series_style
from cowsim.results import Results
from cowsim.routing import ROUTINGS, lp_bound
from cowsim.studies import Request, StudyPlan, staged
from cowsim.studies.paper.points import STATES, job

_QUEUE = "UD_ITB_QUEUE"
_STAGED = "UD_ITB_STAGED"
_PLAIN = f"{_QUEUE}, plain"
_ORDER = [*(routing for routing in ROUTINGS if routing not in (_QUEUE, _STAGED)), _PLAIN, _QUEUE, _STAGED]
_PARTS = ("", "Plain", "Bounds", "LowLoad", "Costs", "CostsPlain")
_CASE = ["bytes", "switches"]
_NETWORK = [*_CASE, "topology"]
_TRACE = ["config", "number", "run", "seedset", "version", "kernel", *_NETWORK, "routing"]
_LOAD = "flits/ns/host"
_ACCEPTED_SHARE = 0.97
# Scalar -> its label, and the factor to that unit.
_COSTS = {
    "totalLatency": ("Total latency (µs)", 1e-3),
    "poolPeak": ("Fullest ITB pool (KiB)", 1 / 1024),
    "hostLinkUse": ("Mean host link use (%)", 100),
}


def plan(request: Request) -> StudyPlan:
    configs = [*(f"Routings{part}" for part in _PARTS), *staged.CONFIGS]
    return StudyPlan([job("routings", config, request) for config in configs])


def report(results: Results, request: Request) -> Section:
    every = results.wide("monitor")
    every["state"] = every["state"].map(STATES)
    points = every[every["config"].str.startswith("Routings")].reindex(columns=every.columns.union(_NETWORK))
    points = points.astype(dict.fromkeys(_NETWORK, int))
    part = points["config"].str.removeprefix("Routings").str.removesuffix("Quick")
    points.loc[part.str.endswith("Plain"), "routing"] = _PLAIN
    part = part.str.removesuffix("Plain")
    blocks: list[Block] = []
    if not (searches := points[part == ""]).empty:
        blocks += _throughput(_with_bounds(searches, results))
    if not (low_load := points[part == "LowLoad"]).empty:
        blocks += _low_load(low_load)
    if not (costs := points[part == "Costs"]).empty:
        blocks += _costs(costs)
    blocks += staged.blocks(every)
    blocks.append(Text("The study `lanes` sets ITBs beside the virtual lanes of InfiniBand."))
    return Section("Every routing beside the LP bound", blocks)


def _with_bounds(searches: pd.DataFrame, results: Results) -> pd.DataFrame:
    frame = searches[[*_TRACE, "saturation", "saturationAbove"]]
    surveyed = results.scalars[results.scalars["name"] == "throughputBound"].merge(results.runs, on="run")
    bounds = surveyed[[*_NETWORK, "routing", "value"]].rename(columns={"value": "routeBound"})
    # The programme is slow, so it is solved only for the networks on which all routings ran.
    counts = frame.groupby(_NETWORK).size().rename("routings").reset_index()
    common = counts[counts["routings"] > counts["routings"].max() / 2][_NETWORK]
    common["lpBound"] = [
        lp_bound(f"random:{switches}:{topology}", size) for size, switches, topology in common.to_numpy()
    ]
    return frame.merge(bounds, how="left").merge(common, how="left")


def _pairs(frame: pd.DataFrame, measure: str, rival: str, ours: str = _QUEUE) -> "pd.Series[float]":
    """Our routing's value over a rival's, for each network."""
    values = frame.pivot(index=_NETWORK, columns="routing", values=measure).reindex(columns=[ours, rival])
    return (values[ours] / values[rival]).dropna()


def _spread(values: "pd.Series[float]", caption: str) -> Table:
    summary = values.groupby(_CASE).agg(["count", "min", "mean", "max"]).round(2)
    return Table(
        summary.reset_index().rename(columns={"count": "networks"}).rename(columns=str.title), caption
    )


def _claim(statement: str, values: "pd.Series[float]", least: float, most: float = float("inf")) -> Claim:
    means = values.groupby(_CASE).mean()
    if means.empty:
        return Claim(statement, None)
    evidence = f"The means by size and message length are {means.min():.3f} to {means.max():.3f}."
    return Claim(statement, bool(means.between(least, most).all()), evidence)


def _throughput(frame: pd.DataFrame) -> list[Block]:
    common = frame.dropna(subset="lpBound")
    means = common.groupby([*_CASE, "routing"])[["saturation", "routeBound", "lpBound"]].mean()
    blocks: list[Block] = [
        Text(
            "A routing's bound is the uniform load that fills its busiest link. The LP bound is the same "
            "for the best split over all paths. Neither counts blocking, which keeps a wormhole network "
            "well below them."
        ),
        _shares_figure(means["saturation"] / means["lpBound"]),
        *(_saturation_table(int(size), means.loc[size]) for size in means.index.unique("bytes")),
    ]
    bounded = frame.dropna(subset="routeBound")
    interval = bounded["saturationAbove"] - bounded["saturation"]
    filled = (_ACCEPTED_SHARE * bounded["saturation"] - interval) / bounded["routeBound"]
    gains = _pairs(frame, "saturation", "UD_ITB")
    large = gains.index.get_level_values("switches") >= 32
    return [
        *blocks,
        Claim(
            "97% of a saturation figure never passes the bound of its routes by more than its interval.",
            None if filled.empty else bool(filled.max() <= 1),
            f"The nearest of {len(filled)} searches reaches {filled.max():.0%} of its bound.",
        ),
        _spread(gains, f"Saturation throughput of {_QUEUE} over that of UD_ITB."),
        _claim(
            f"At 32 and 64 switches, {_QUEUE} carries at least 1.4 times UD_ITB's load.", gains[large], 1.4
        ),
        _claim("On the smaller networks it loses no more than 3% to UD_ITB.", gains[~large], 0.97),
        DataFile("routings.csv", frame, f"Each search with its bounds, in {_LOAD}."),
    ]


def _saturation_table(size: int, means: pd.DataFrame) -> Table:
    def cell(saturation: float, bound: float) -> str:
        return f"{saturation:.4f}" if pd.isna(bound) else f"{saturation:.4f} ({bound:.4f})"

    cells = means["saturation"].combine(means["routeBound"], cell).unstack("switches")
    cells = cells.reindex([routing for routing in _ORDER if routing in cells.index])
    cells.loc["LP bound"] = means["lpBound"].groupby("switches").mean().map("({:.4f})".format)
    cells = cells.rename(columns="{} switches".format).rename_axis("Routing").reset_index()
    return Table(cells, f"Mean saturation throughput (and bound) at {size} bytes, in {_LOAD}.")


def _shares_figure(shares: "pd.Series[float]") -> Figure:
    sizes = shares.index.unique("bytes")
    figure, panels = new_figure(1, len(sizes), panel=(5, 4), sharey=True)
    for panel, size in zip(panels, sizes, strict=True):
        table = shares.xs(size, level="bytes").unstack("switches").reindex(_ORDER[::-1])
        for index, (switches, column) in enumerate(table.items()):
            panel.plot(100 * column, table.index, ls="", label=f"{switches} switches", **series_style(index))
        panel.set(title=f"{size} bytes", xlabel="Saturation throughput (% of the LP bound)", xlim=(0, 100))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return Figure("routings", figure, "How near each routing comes to the bound for any routing.")


def _low_load(points: pd.DataFrame) -> list[Block]:
    ratios = _pairs(points, "latency", "UD")
    short = ratios[ratios.index.get_level_values("bytes") == 32]
    return [
        _spread(100 * (ratios - 1), f"Latency of {_QUEUE} above UD's at 20% of UD's saturation, in percent."),
        _claim(f"At low load and 32 bytes, {_QUEUE}'s latency is within 0.5% of UD's.", short, 0.995, 1.005),
        _claim(
            f"At low load, {_STAGED}'s latency is within 1% of UD's.",
            _pairs(points, "latency", "UD", _STAGED),
            0.99,
            1.01,
        ),
        DataFile(
            "routings-low-load.csv",
            points[[*_TRACE, "state", "undelivered", "pointLoad", "latency", "latencyCi95"]],
            f"Loads are in {_LOAD} and latencies in ns.",
        ),
    ]


def _costs(points: pd.DataFrame) -> list[Block]:
    unsaturated = points[points["state"].isin(["steady", "too short"])].sort_values("load")
    sizes = sorted(points["bytes"].unique())
    figure, panels = new_figure(len(sizes), len(_COSTS), panel=(3.4, 2.8))
    cases = [(size, scalar) for size in sizes for scalar in _COSTS]
    for panel, (size, scalar) in zip(panels, cases, strict=True):
        label, factor = _COSTS[scalar]
        for routing, curve in unsaturated[unsaturated["bytes"] == size].groupby("routing"):
            style = routing_style(str(routing))
            style["ls"] = ":" if routing == _PLAIN else "-"
            panel.plot(curve["load"], factor * curve[scalar], label=routing, **style)
        panel.set(title=f"{size} bytes", xlabel=f"Offered load ({_LOAD})", ylabel=label, ylim=(0, None))
        panel.locator_params(axis="x", nbins=4)
    panels[0].legend(fontsize="small")
    measures = ["totalLatencyCi95", "latency", "itbsPerMessage", "hostLinkUseMax", "itbOverflows"]
    return [
        Figure(
            "routings-costs", figure, f"What {_QUEUE} costs, on one network. Saturated points are left out."
        ),
        DataFile(
            "routings-costs.csv",
            points[[*_TRACE, "load", "state", "undelivered", *_COSTS, *measures]],
            f"Loads are in {_LOAD}, latencies in ns and the pool in bytes.",
        ),
    ]
