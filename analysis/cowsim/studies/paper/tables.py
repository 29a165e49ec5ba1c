"""Tables 1 to 6: each routing against UD on the same networks, beside the published values."""

from collections.abc import Callable
from dataclasses import dataclass

import matplotlib.figure
import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table
from cowsim.report.style import new_figure, routing_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper import differences, mechanisms
from cowsim.studies.paper.metrics import (
    CSV_COLUMNS,
    LATENCY,
    PAPER_SUMMARY,
    ROW,
    SUMMARY,
    THROUGHPUT,
    Metric,
    published,
)
from cowsim.studies.paper.points import (
    LATENCY_PARTS,
    job,
    monitor_points,
    points_file,
    state_census,
    traffic_words,
)


@dataclass(frozen=True)
class TableStudy:
    number: int
    title: str
    metric: Metric
    claims: Callable[[pd.DataFrame], list[Claim]]

    @property
    def name(self) -> str:
        return f"table{self.number}"

    def plan(self, request: Request) -> StudyPlan:
        return StudyPlan([job(self.name, f"Table{self.number}", request)])

    def rows(self, points: pd.DataFrame) -> pd.DataFrame:
        """The published rows with our summary over the topologies; NaN where no pair of runs is there."""
        values = self.metric.pairs(points).groupby(ROW)["value"]
        ours = values.agg(min="min", max="max", avg="mean", topologies="count")
        return published(self.number).join(ours, on=ROW).reset_index(drop=True)

    def report(self, results: Results, request: Request) -> Section:
        points = monitor_points(results)
        rows = self.rows(points)
        caption = f"{self.metric.label}. Marks are means over the topologies, and bars their range."
        blocks: list[Block] = [
            Figure(self.name, self._figure(rows), caption),
            self._table(rows, points),
            *self.claims(rows.pivot(index=["traffic", "switches"], columns="routing", values="avg")),
            differences.of_table(self.metric, rows),
            DataFile("tables.csv", rows[CSV_COLUMNS].round(4)),
            points_file(self.name, points, results),
        ]
        if self.metric is LATENCY:
            blocks += [_latency_split(points), state_census(points)]
        return Section(f"Table {self.number}. {self.title}", blocks)

    def _table(self, rows: pd.DataFrame, points: pd.DataFrame) -> Table:
        columns = {
            ("", "Traffic"): rows["traffic"].map(traffic_words),
            ("", "Switches"): rows["switches"],
            ("", "Routing"): rows["routing"],
            ("", "Topologies"): rows["topologies"],
        }
        for source, names in (("cowsim", SUMMARY), ("Paper", PAPER_SUMMARY)):
            for heading, name in zip(("Min", "Max", "Mean"), names, strict=True):
                columns[source, heading] = rows[name].map("{:.2f}".format, na_action="ignore")
        measured = points.groupby(ROW)
        if self.metric is LATENCY:
            extra = {
                "Latency (ns)": measured["latency"].mean(),
                "Undelivered": measured["undelivered"].mean(),
            }
        else:
            extra = {"Flits/ns/host": measured["saturation"].mean()}
        pattern = "{:.5f}" if self.metric is THROUGHPUT else "{:,.0f}"
        for heading, means in extra.items():
            joined = rows.join(means.rename("mean"), on=ROW)["mean"]
            columns["cowsim, mean of a run", heading] = joined.map(pattern.format, na_action="ignore")
        mean_column = list(columns).index(("cowsim", "Mean"))
        marked = frozenset((int(row), mean_column) for row in rows.index[self.metric.misses(rows)])
        caption = f"The same in numbers. Shaded means are more than {self.metric.agreement} from the paper's."
        return Table(pd.DataFrame(columns), caption, marked)

    def _figure(self, rows: pd.DataFrame) -> matplotlib.figure.Figure:
        panels = rows.groupby(["traffic", "routing"], sort=False)
        figure, all_axes = new_figure(1, len(panels), panel=(9 / len(panels), 2.7), sharey=True)
        for axes, ((traffic, routing), panel) in zip(all_axes, panels, strict=True):
            sources = (
                (
                    "paper",
                    PAPER_SUMMARY,
                    -0.1,
                    {"color": "#888888", "marker": "o", "markerfacecolor": "white"},
                ),
                ("cowsim", SUMMARY, 0.1, routing_style(str(routing))),
            )
            for label, (lowest, highest, mean), shift, style in sources:
                places = [place + shift for place in range(len(panel))]
                axes.vlines(places, panel[lowest], panel[highest], color=style["color"], linewidth=1)
                axes.plot(places, panel[mean], label=label, **style)
            axes.set_xticks(range(len(panel)), panel["switches"].map(str))
            axes.set(title=f"{routing}, {traffic_words(str(traffic))}", xlabel="Switches")
        all_axes[0].set_ylabel(self.metric.label.replace(" (", "\n("))
        all_axes[0].legend(loc="upper left")
        return figure


def _latency_split(points: pd.DataFrame) -> Table:
    parts = LATENCY_PARTS | {
        "totalLatency": "Total",
        "latencyCi95": "95% interval (\N{PLUS-MINUS SIGN})",
        "latencyP99": "99th percentile",
    }
    means = points.groupby(ROW, sort=False)[list(parts)].mean().round().reset_index()
    means["traffic"] = means["traffic"].map(traffic_words)
    caption = (
        "Where the latency goes, in ns, as means over the topologies. "
        "The interval and the percentile are those of a run's network latency."
    )
    return Table(means.rename(columns={name: name.title() for name in ROW} | parts), caption, folded=True)


TABLE1 = TableStudy(1, "Throughput with ITBs by message length", THROUGHPUT, mechanisms.length_throughput)
TABLE2 = TableStudy(2, "Latency with ITBs by message length", LATENCY, mechanisms.length_latency)
TABLE3 = TableStudy(3, "Throughput with half the ITBs", THROUGHPUT, mechanisms.half_throughput)
TABLE4 = TableStudy(4, "Latency with half the ITBs", LATENCY, mechanisms.half_latency)
TABLE5 = TableStudy(5, "Throughput with the detector", THROUGHPUT, mechanisms.detector_throughput)
TABLE6 = TableStudy(6, "Latency with the detector", LATENCY, mechanisms.detector_latency)
