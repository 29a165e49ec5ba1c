"""Rows of Tables 1 to 4 again, with other choices where the paper names none."""

import pandas as pd

from cowsim.report import Block, DataFile, Section, Table, Text
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper.metrics import LATENCY, ROW, THROUGHPUT, Metric, published
from cowsim.studies.paper.points import job, monitor_points, points_file, traffic_words

# Configuration -> its metric, and the paper's tables of it.
_EXPERIMENTS = {"CausesThroughput": (THROUGHPUT, (1, 3)), "CausesLatency": (LATENCY, (2, 4))}


def plan(request: Request) -> StudyPlan:
    return StudyPlan([job("causes", config, request) for config in _EXPERIMENTS])


def report(results: Results, request: Request) -> Section:
    points = monitor_points(results)
    points["traffic"] = points["longShare"].map(lambda share: "bimodal" if share else "32")
    blocks: list[Block] = [
        Text(
            "The paper does not give its root, its choice among equal paths, its low load or its measure of "
            "saturation. Each column changes ours, for UD as for the other routing, in runs as short as the "
            "quick form's. No default was changed to come nearer."
        )
    ]
    for config, (metric, tables) in _EXPERIMENTS.items():
        own = points[points["config"].str.startswith(config)]
        if not own.empty:
            means = _means(own, metric, pd.concat(map(published, tables)))
            blocks += [_table(means, metric), DataFile("causes.csv", means.round(4))]
    return Section("Why our tables differ", [*blocks, points_file("causes", points, results)])


def _means(points: pd.DataFrame, metric: Metric, paper: pd.DataFrame) -> pd.DataFrame:
    """A row for each published row and choice, with the mean over the topologies."""
    pairs = metric.pairs(points, ["choice"])
    means = pairs.groupby([*ROW, "choice"])["value"].mean().dropna().rename("avg").reset_index()
    order = {choice: place for place, choice in enumerate(points.sort_values("number")["choice"].unique())}
    means = means.sort_values("choice", key=lambda choices: choices.map(order), kind="stable")
    return means.merge(paper[["table", "metric", *ROW, "paper_avg"]], on=ROW)


def _table(means: pd.DataFrame, metric: Metric) -> Table:
    def spread(values: "pd.Series[float] | pd.Series[bool]") -> pd.DataFrame:
        cells = means.assign(cell=values).pivot(index=[*ROW, "paper_avg"], columns="choice", values="cell")
        return cells.reindex(columns=means["choice"].unique())

    frame = spread(means["avg"]).map("{:.2f}".format, na_action="ignore").reset_index()
    frame["traffic"] = frame["traffic"].map(traffic_words)
    frame["paper_avg"] = frame["paper_avg"].map("{:.2f}".format)
    frame.columns = pd.Index([name.removesuffix("_avg").capitalize() for name in frame.columns])
    rows, columns = spread(metric.misses(means)).eq(True).to_numpy().nonzero()
    marked = frozenset(zip(rows.tolist(), (columns + len(ROW) + 1).tolist(), strict=True))
    caption = f"{metric.label}, as means. Shaded ones are more than {metric.agreement} from the paper's."
    return Table(frame, caption, marked)
