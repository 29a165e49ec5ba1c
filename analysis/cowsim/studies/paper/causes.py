"""Rows of the tables, the detector and the pulse again, with other choices where the paper names none."""

from dataclasses import replace

import pandas as pd

from cowsim.report import Block, DataFile, Section, Table, Text
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper.metrics import LATENCY, ROW, THROUGHPUT, TIGHT, Metric, published
from cowsim.studies.paper.points import by_routing, job, monitor_points, points_file, traffic_words

# Configuration -> its metric, and the paper's tables of it.
_FROM_DEFAULT = {"CausesThroughput": (THROUGHPUT, (1, 3)), "CausesLatency": (LATENCY, (2, 4))}
_PLAIN_LATENCY = "CausesPlainLatency"
_FROM_PLAIN = {
    "CausesPlainThroughput": (TIGHT[THROUGHPUT.name], (1, 3)),
    _PLAIN_LATENCY: (TIGHT[LATENCY.name], (2, 6)),
}
_MIDDLE_LOADS, _PULSE = "CausesMiddleLoads", "CausesPulse"


def plan(request: Request) -> StudyPlan:
    plain = [job("causes", config, request) for config in (*_FROM_PLAIN, _MIDDLE_LOADS, _PULSE)]
    return StudyPlan(
        [
            *(job("causes", config, request) for config in _FROM_DEFAULT),
            *(replace(each, ini=each.ini.with_name("plain.ini")) for each in plain),
        ]
    )


def report(results: Results, request: Request) -> Section:
    points = monitor_points(results)
    points["traffic"] = points["longShare"].map(lambda share: "bimodal" if share else "32")
    by_config = dict(list(points.groupby(points["config"].str.removesuffix("Quick"))))
    if (latency := by_config.get(_PLAIN_LATENCY)) is not None:
        by_config[_PLAIN_LATENCY] = _with_source_queue(latency)
    blocks: list[Block] = [
        Text(
            "The paper does not give its root, its choice among equal paths, its low load or its measure of "
            "saturation. Each column changes ours, for UD as for the other routing, in runs as short as the "
            "quick form's. No default was changed to come nearer."
        )
    ]
    for reading, experiments in (("default", _FROM_DEFAULT), ("plain", _FROM_PLAIN)):
        for config, (metric, tables) in experiments.items():
            if config in by_config:
                means = _means(by_config[config], metric, pd.concat(map(published, tables)))
                rows = means.assign(reading=reading).round(4)
                blocks += [_table(means, metric, reading), DataFile("causes.csv", rows)]
    if _MIDDLE_LOADS in by_config:
        blocks.append(_middle_loads(by_config[_MIDDLE_LOADS]))
    if _PULSE in by_config:
        blocks.append(_pulse(by_config[_PULSE]))
    return Section("Why our tables differ", [*blocks, points_file("causes", points, results)])


def _with_source_queue(points: pd.DataFrame) -> pd.DataFrame:
    """One more choice, which needs no runs of its own."""
    plain = points[points["choice"] == "plain"]
    return pd.concat([points, plain.assign(choice="with the source queue", latency=plain["totalLatency"])])


def _middle_loads(points: pd.DataFrame) -> Table:
    latency = by_routing(points, "latency", ("UD_ITB_DET", "UD_ITB"), ("choice", "load", "topology"))
    ratios = (latency["UD_ITB_DET"] / latency["UD_ITB"]).groupby(["choice", "load"]).mean()
    frame = ratios.unstack("load").round(2).rename(columns="At {:g} flits/ns/host".format)
    caption = "UD_ITB_DET's latency over UD_ITB's, at 32 switches and 32 bytes. The paper's is never above 1."
    return Table(frame.rename_axis("Choice").reset_index(), caption)


def _pulse(points: pd.DataFrame) -> Table:
    peaks = by_routing(points, "peakSeriesLatency", ("UD", "UD_ITB_DET"), ("choice", "topology"))
    frame = (peaks["UD"] / peaks["UD_ITB_DET"]).unstack("topology").rename(columns="Network {:.0f}".format)
    caption = (
        "UD's peak latency over UD_ITB_DET's, under Figure 7's pulse per switch. The paper's is almost 12."
    )
    return Table(frame.round(1).rename_axis("Choice").reset_index(), caption)


def _means(points: pd.DataFrame, metric: Metric, paper: pd.DataFrame) -> pd.DataFrame:
    """A row for each published row and choice, with the mean over the topologies."""
    pairs = metric.pairs(points, ["choice"])
    means = pairs.groupby([*ROW, "choice"])["value"].mean().dropna().rename("avg").reset_index()
    order = {choice: place for place, choice in enumerate(points.sort_values("number")["choice"].unique())}
    means = means.sort_values("choice", key=lambda choices: choices.map(order), kind="stable")
    return means.merge(paper[["table", "metric", *ROW, "paper_avg"]], on=ROW)


def _table(means: pd.DataFrame, metric: Metric, reading: str) -> Table:
    def spread(values: "pd.Series[float] | pd.Series[bool]") -> pd.DataFrame:
        cells = means.assign(cell=values).pivot(index=[*ROW, "paper_avg"], columns="choice", values="cell")
        return cells.reindex(columns=means["choice"].unique())

    frame = spread(means["avg"]).map("{:.2f}".format, na_action="ignore").reset_index()
    frame["traffic"] = frame["traffic"].map(traffic_words)
    frame["paper_avg"] = frame["paper_avg"].map("{:.2f}".format)
    frame.columns = pd.Index([name[0].upper() + name[1:].removesuffix("_avg") for name in frame.columns])
    rows, columns = spread(metric.misses(means)).eq(True).to_numpy().nonzero()
    marked = frozenset(zip(rows.tolist(), (columns + len(ROW) + 1).tolist(), strict=True))
    caption = (
        f"{metric.label}, as means, with changes to the {reading} reading. "
        f"Shaded ones are more than {metric.agreement} from the paper's."
    )
    return Table(frame, caption, marked)
