"""What a reader of the report must know before and after the results."""

from collections.abc import Sequence

import matplotlib.figure
import numpy as np
import pandas as pd

from cowsim.report import Block, DataFile, Figure, Note, Section, Table, Text
from cowsim.report.style import new_figure, series_style
from cowsim.studies.paper import SOURCE
from cowsim.studies.paper.claims import ABOUT, SAME
from cowsim.studies.paper.metrics import LATENCY, THROUGHPUT
from cowsim.studies.paper.points import LOW_LOAD_SHARE

_SIZES = (8, 16, 32, 64)
_ROUTINGS = {
    "UD": "a shortest path that never goes up after going down",
    "UD_ITB": "any shortest path, with an ITB at each turn from down to up",
    "UD_MITB": "a shortest path with the fewest ITBs",
    "UD_ITB_5x": "that of UD_ITB, with firmware five times slower",
    "UD_ITB_ML": "that of UD_MITB below 64 bytes, or else that of UD_ITB",
    "UD_ITB_50": "that of UD_ITB or of UD, with equal chances",
    "UD_ITB_DET": "that of UD_ITB while the host detects contention, or else that of UD",
}


def summary(sections: Sequence[Section]) -> list[Block]:
    claims = [claim for section in sections for claim in section.claims if claim.holds is not None]
    findings = f"{sum(bool(claim.holds) for claim in claims)} of the {len(claims)} claims tested hold."
    rows = _table_rows(sections)
    for metric in (THROUGHPUT, LATENCY):
        own = rows[rows["metric"] == metric.name]
        if not own.empty:
            agreeing = f"{(~metric.misses(own)).sum()} of {len(own)} are within {metric.agreement}"
            findings += f" Of our mean {metric.plural}, {agreeing} of the paper's."
    blocks: list[Block] = [
        Text(
            f"This report repeats the experiments of {SOURCE}. They compare up*/down* routing (UD) on "
            "Myrinet with routings that take shortest paths by way of in-transit buffers (ITBs) in the hosts."
        ),
        Note(findings, "In brief"),
    ]
    if not rows.empty:
        caption = "Each row of the tables. A mark in the grey band agrees with the paper."
        blocks.append(Figure("agreement", _draw_agreement(rows), caption))
    reading = (
        "Values marked as the paper's are copied from its tables; all else is measured here, and no constant "
        f'is fitted. Its claims are in our words, with {SAME:.0%} allowed for "the same" and {ABOUT:.0%} for '
        '"about". Loads and throughputs are payload flits/ns/host; bimodal traffic is 70% of 32 bytes and '
        "30% of 512. `tables.csv` has the tables, and `points.csv` every point with its run, seed, version, "
        "state, undelivered messages and 95% interval."
    )
    routings = pd.DataFrame(_ROUTINGS.items(), columns=["Routing", "Path of a message"])
    return [*blocks, Text(reading), Table(routings, "The seven routings", folded=True)]


def _table_rows(sections: Sequence[Section]) -> pd.DataFrame:
    files = [block for section in sections for block in section.blocks if isinstance(block, DataFile)]
    frames = [file.frame for file in files if file.name == "tables.csv"]
    return pd.concat(frames).dropna(subset="avg") if frames else pd.DataFrame(columns=["metric"])


def _draw_agreement(rows: pd.DataFrame) -> matplotlib.figure.Figure:
    metrics = [metric for metric in (THROUGHPUT, LATENCY) if metric.name in set(rows["metric"])]
    figure, panels = new_figure(1, len(metrics), panel=(4.4, 3.2))
    for axes, metric in zip(panels, metrics, strict=True):
        own = rows[rows["metric"] == metric.name]
        ends = np.array([own["paper_avg"].min(), own["paper_avg"].max()])
        ends += np.array([-0.05, 0.05]) * np.abs(ends).max()
        margin = metric.margin(pd.Series(ends))
        axes.fill_between(ends, ends - margin, ends + margin, color="#e9ecef", linewidth=0, zorder=0)
        axes.plot(ends, ends, color="#888888", linewidth=0.8)
        for index, size in enumerate(_SIZES):
            marks = own[own["switches"] == size]
            style = series_style(index)
            axes.plot(marks["paper_avg"], marks["avg"], ls="none", ms=5, label=f"{size} switches", **style)
        axes.set(title=metric.label, xlabel="The paper's mean", ylabel="cowsim's mean")
    panels[0].legend(loc="upper left")
    return figure


_CHOICES = {
    "Low load": f"{LOW_LOAD_SHARE:.0%} of UD's saturation throughput on the same network and traffic, which "
    "each run first finds by a rough search. Claims about a figure read its curves at that load, or at their "
    "first point if that lies higher.",
    "Saturation": "The load at which under 97% of the traffic starts to get through, found by bisection.",
    "Latency": "In the network, until the last flit is in. Figure 7 adds the source queue, like the paper.",
    "Networks": "The paper's are not published. Ours follow its rules: `random:N:1` to `random:N:10`, and "
    "the first of them for the figures. All routings meet the same networks and the same Poisson arrivals.",
    "Routes": "The root is the most central switch, by its summed distances. A table holds one path "
    "for each pair of switches, drawn uniformly from those that the routing allows. Each ITB is on a host "
    "drawn at random for each pair of hosts.",
    "Figure 7": "The paper gives its loads per host, which puts the pulse far beyond what either routing can "
    "carry, so we also read them per switch. Runs go on until the queues drain; the paper's end after "
    "500,000 messages.",
    "States": "A point is steady; saturated, if it accepts under 97% of its load; too short, if its 95% "
    "interval is wider than a tenth of the mean, as happens close to saturation; deadlocked; or drained, if "
    "a finite workload was all delivered. Undelivered messages are those queued or on their way at its end.",
    "Warm-up": "All statistics of a point share one window. With a mean payload of B bytes it opens after "
    "1,000 \N{MULTIPLICATION SIGN} (B + 32) cycles; after half of that at low load, and sooner in the quick "
    "form. Intervals are by batch means.",
}
CHOICES = Section(
    "What we chose where the paper is unclear", [Note(text, title) for title, text in _CHOICES.items()]
)
