"""Tables 1 to 6: each routing against UD on the same networks, beside the published values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib.figure
import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table
from cowsim.report.style import new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper import differences, mechanisms, readings
from cowsim.studies.paper.agreement import READINGS_FILE
from cowsim.studies.paper.metrics import (
    CSV_COLUMNS,
    LATENCY,
    PAPER_SUMMARY,
    ROW,
    SUMMARY,
    THROUGHPUT,
    TIGHT,
    Metric,
    published,
)
from cowsim.studies.paper.points import (
    LATENCY_PARTS,
    monitor_points,
    points_file,
    state_census,
    traffic_words,
)

_VERDICTS = ("within_loose", "within_tight")
_SOURCE_STYLES: dict[str, dict[str, Any]] = {
    "paper": {"color": "#888888", "marker": "o", "markerfacecolor": "white"},
    readings.DEFAULT.name: series_style(1),
    readings.PLAIN.name: series_style(2),
}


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
        return StudyPlan(
            [
                reading.job(self.name, f"Table{self.number}", request)
                for reading in readings.tabulated(request)
            ]
        )

    def rows(self, points: pd.DataFrame) -> pd.DataFrame:
        """The published rows with our summary over the topologies; NaN where no pair of runs is there."""
        values = self.metric.pairs(points).groupby(ROW)["value"]
        ours = values.agg(min="min", max="max", avg="mean", topologies="count")
        return published(self.number).join(ours, on=ROW).reset_index(drop=True)

    def report(self, results: Results, request: Request) -> Section:
        every_point = monitor_points(results)
        leading = readings.leading(request)
        points = leading.own(every_point)
        by_reading = {
            reading.name: self._judged(self.rows(own))
            for reading in readings.tabulated(request)
            if not (own := reading.own(every_point)).empty
        }
        rows = by_reading[leading.name]
        caption = f"{self.metric.label}. Marks are means over the topologies, and bars their range."
        all_rows = pd.concat(own.assign(reading=name) for name, own in by_reading.items())
        blocks: list[Block] = [
            Figure(self.name, self._figure(rows, by_reading), caption),
            self._table(rows, by_reading, points, leading.name),
            *self.claims(rows.pivot(index=["traffic", "switches"], columns="routing", values="avg")),
            *(differences.of_table(self.metric, own, name) for name, own in by_reading.items()),
            DataFile("tables.csv", rows[CSV_COLUMNS].round(4)),
            DataFile(READINGS_FILE, all_rows[["reading", *CSV_COLUMNS, *_VERDICTS]].round(4)),
            points_file(self.name, every_point, results),
        ]
        if self.metric is LATENCY:
            blocks += [_latency_split(points), state_census(points)]
        return Section(f"Table {self.number}. {self.title}", blocks)

    def _judged(self, rows: pd.DataFrame) -> pd.DataFrame:
        margins = zip(_VERDICTS, (self.metric, TIGHT[self.metric.name]), strict=True)
        return rows.assign(**{name: rows["avg"].notna() & ~metric.misses(rows) for name, metric in margins})

    def _table(
        self, rows: pd.DataFrame, by_reading: dict[str, pd.DataFrame], points: pd.DataFrame, leading: str
    ) -> Table:
        columns = {
            ("", "Traffic"): rows["traffic"].map(traffic_words),
            ("", "Switches"): rows["switches"],
            ("", "Routing"): rows["routing"],
            ("", "Topologies"): rows["topologies"],
        }
        tight = TIGHT[self.metric.name]
        marked = set()
        sources = [(f"cowsim, {name}", own, SUMMARY) for name, own in by_reading.items()]
        for source, own, names in (*sources, ("Paper", rows, PAPER_SUMMARY)):
            for heading, name in zip(("Min", "Max", "Mean"), names, strict=True):
                columns[source, heading] = own[name].map("{:.2f}".format, na_action="ignore")
            if names is SUMMARY:
                marked |= {(int(row), len(columns) - 1) for row in own.index[tight.misses(own)]}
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
            columns[f"Mean of a run, {leading}", heading] = joined.map(pattern.format, na_action="ignore")
        caption = f"The same in numbers. Shaded means are more than {tight.agreement} from the paper's."
        return Table(pd.DataFrame(columns), caption, frozenset(marked))

    def _figure(self, rows: pd.DataFrame, by_reading: dict[str, pd.DataFrame]) -> matplotlib.figure.Figure:
        panels = rows.groupby(["traffic", "routing"], sort=False)
        figure, all_axes = new_figure(1, len(panels), panel=(9 / len(panels), 2.7), sharey=True)
        sources = [
            ("paper", rows, PAPER_SUMMARY),
            *((name, own, SUMMARY) for name, own in by_reading.items()),
        ]
        for axes, ((traffic, routing), panel) in zip(all_axes, panels, strict=True):
            for index, (label, source, (lowest, highest, mean)) in enumerate(sources):
                own, style = source.loc[panel.index], _SOURCE_STYLES[label]
                places = [place + 0.15 * (index - (len(sources) - 1) / 2) for place in range(len(panel))]
                axes.vlines(places, own[lowest], own[highest], color=style["color"], linewidth=1)
                axes.plot(places, own[mean], label=label, **style)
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
