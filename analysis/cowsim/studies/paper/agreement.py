"""How the rows of all tables agree with the paper, by reading and margin."""

from collections.abc import Sequence

import matplotlib.figure
import numpy as np
import pandas as pd

from cowsim.report import Block, DataFile, Figure, Headline, Section, Table
from cowsim.report.style import new_figure, series_style
from cowsim.studies.paper.metrics import LATENCY, THROUGHPUT, TIGHT

READINGS_FILE = "readings.csv"
_SIZES = (8, 16, 32, 64)
_METRICS = (THROUGHPUT, LATENCY)
_LOOSE = " or ".join(metric.agreement for metric in _METRICS)
_TIGHT = " or ".join(metric.agreement for metric in TIGHT.values())


def measured_rows(sections: Sequence[Section]) -> pd.DataFrame:
    files = [block for section in sections for block in section.blocks if isinstance(block, DataFile)]
    frames = [file.frame for file in files if file.name == READINGS_FILE]
    return pd.concat(frames).dropna(subset="avg") if frames else pd.DataFrame(columns=["reading"])


def _count(rows: pd.DataFrame, margin: str) -> str:
    return f"{rows[margin].sum()} of {len(rows)}"


def sentences(rows: pd.DataFrame) -> list[str]:
    return [
        f"The {reading} reading has {_count(own, 'within_loose')} table means within {_LOOSE} of the "
        f"paper's, and {own['within_tight'].sum()} within {_TIGHT}."
        for reading, own in rows.groupby("reading")
    ]


def headlines(rows: pd.DataFrame) -> list[Headline]:
    """What ITBs gain and cost on the paper's largest networks; if those were not run, how many rows agree."""
    found = []
    for reading, own in rows.groupby("reading"):
        source = f"ITB paper, {reading} reading"
        pair = own.query("table in (3, 4) and routing == 'UD_ITB' and switches == 64")
        if len(pair) == 2:
            result = "UD_ITB at 64 switches: times UD's throughput; % more latency"
            paper, ours = ("; ".join(map("{:.3g}".format, pair[name])) for name in ("paper_avg", "avg"))
            found.append(Headline(source, result, paper, ours, "no"))
        else:
            result = f"Table means within {_TIGHT}, of those run"
            found.append(Headline(source, result, "", _count(own, "within_tight"), "no"))
    return found


def blocks(rows: pd.DataFrame) -> list[Block]:
    if rows.empty:
        return []
    counts = pd.DataFrame(
        {
            ("", "Reading"): reading,
            **{
                (f"Within {words}", heading): _count(part, margin)
                for words, margin in ((_LOOSE, "within_loose"), (_TIGHT, "within_tight"))
                for heading, part in (
                    ("Throughput", own[own["metric"] == THROUGHPUT.name]),
                    ("Latency", own[own["metric"] == LATENCY.name]),
                    ("All rows", own),
                )
            },
        }
        for reading, own in rows.groupby("reading")
    )
    counts.columns = pd.MultiIndex.from_tuples(map(tuple, counts.columns))
    caption = (
        f"Each row of the tables. The dark band is within {_TIGHT} of the paper, the light one {_LOOSE}."
    )
    return [
        Table(counts, "The means of the ITB paper's tables that ours match, by the loose and tight margins."),
        Figure("agreement", _draw(rows), caption),
    ]


def _draw(rows: pd.DataFrame) -> matplotlib.figure.Figure:
    metrics = [metric for metric in _METRICS if metric.name in set(rows["metric"])]
    cases = [(reading, metric) for reading in sorted(set(rows["reading"])) for metric in metrics]
    figure, panels = new_figure(len(cases) // len(metrics), len(metrics), panel=(4.4, 3), sharey="col")
    for axes, (reading, metric) in zip(panels, cases, strict=True):
        all_readings = rows[rows["metric"] == metric.name]
        ends = np.array([all_readings["paper_avg"].min(), all_readings["paper_avg"].max()])
        ends += np.array([-0.05, 0.05]) * np.abs(ends).max()
        for band, colour in ((metric, "#f1f3f5"), (TIGHT[metric.name], "#d9dde1")):
            margin = band.margin(pd.Series(ends))
            axes.fill_between(ends, ends - margin, ends + margin, color=colour, linewidth=0, zorder=0)
        axes.plot(ends, ends, color="#888888", linewidth=0.8)
        own = all_readings[all_readings["reading"] == reading]
        for index, size in enumerate(_SIZES):
            marks = own[own["switches"] == size]
            style = series_style(index)
            axes.plot(marks["paper_avg"], marks["avg"], ls="none", ms=5, label=f"{size} switches", **style)
        axes.set(title=metric.label, xlabel="The paper's mean", ylabel=f"Our mean, {reading} reading")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=2 * len(metrics))
    return figure
