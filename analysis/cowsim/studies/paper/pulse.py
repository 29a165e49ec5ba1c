"""Figure 7: UD and UD_ITB_DET under a pulse of traffic, for both readings of the paper's loads."""

from dataclasses import replace

import matplotlib.figure
import numpy as np
import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Note, Section, Table
from cowsim.report.style import new_figure, routing_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper import readings
from cowsim.studies.paper.claims import ABOUT, within
from cowsim.studies.paper.points import by_routing, monitor_points, points_file

_ROUTINGS = ("UD", "UD_ITB_DET")
_READINGS = {1: "loads per host", 4: "loads per switch"}  # by the variable hostsSharing
_PUBLISHED_PULSE = 0.033
_PUBLISHED_RATIO = 12
_CYCLE_NS = 6.25
# The queues count as drained once the latency is back under this multiple of its value before the pulse.
_RECOVERED = 2


def plan(request: Request) -> StudyPlan:
    reading = readings.leading(request)
    # The paper's own pulse has no shorter form.
    published = reading.job("figure7", "Figure7", replace(request, quick=False))
    return StudyPlan([published, reading.job("figure7", "Figure7Heights", request)])


def report(results: Results, request: Request) -> Section:
    points = monitor_points(results)
    runs = points.reindex(columns=points.columns.union(["hostsSharing", "pulseLoad"]))
    runs["reading"] = runs["hostsSharing"].map(_READINGS)
    runs["pulseLoad"] = runs["pulseLoad"].fillna(_PUBLISHED_PULSE / runs["hostsSharing"])
    pulse = _pulse_ms(results)
    series = _series(results, runs[~runs["config"].str.contains("Heights")])
    outcomes = _outcomes(series, runs, pulse)
    blocks: list[Block] = []
    if not series.empty:
        caption = "Means of 1,000 deliveries of 32 bytes on `random:32:1`. The pulse is shaded."
        blocks += [Figure("figure7", _draw_series(series, pulse), caption), _table(outcomes)]
    caption = "The peak latency, and UD's as a multiple of UD_ITB_DET's, for pulses of other heights."
    peaks = by_routing(runs, "peakSeriesLatency", _ROUTINGS, ["pulseLoad"]) / 1000
    blocks += [
        *_claims(outcomes),
        Figure("figure7-heights", _draw_heights(peaks), caption),
        _explanation(peaks),
        DataFile("figure7-series.csv", series, "the curves against time, each value with its run."),
        points_file("figure7", points, results),
    ]
    return Section("Figure 7. A pulse of traffic", blocks)


def _pulse_ms(results: Results) -> tuple[float, float]:
    """Its start and end."""
    first = results.parameters.drop_duplicates("name").set_index("name")
    milliseconds = first["number"] * first["unit"].map({"s": 1e3, "ms": 1, "us": 1e-3})
    return milliseconds["pulseStart"], milliseconds["pulseStart"] + milliseconds["pulseLength"]


def _series(results: Results, runs: pd.DataFrame) -> pd.DataFrame:
    names = {"seriesLatency:vector": "total_latency_ns", "seriesItbs:vector": "itbs_per_message"}
    values = results.vectors.pivot_table("value", ["run", "time"], "name").reindex(columns=list(names))
    series = runs[["run", "reading", "routing"]].merge(values.rename(columns=names).reset_index(), on="run")
    series.insert(3, "time_ms", (1000 * series.pop("time")).round(6))
    return series


def _outcomes(series: pd.DataFrame, runs: pd.DataFrame, pulse: tuple[float, float]) -> pd.DataFrame:
    """A row for each reading and routing; NaN where the run is missing."""
    start, end = pulse
    rows = []
    for run, curve in series.groupby("run"):
        latency, itbs, time = curve["total_latency_ns"], curve["itbs_per_message"], curve["time_ms"]
        queued = time[latency > _RECOVERED * latency.iloc[0]]
        rows.append(
            {
                "run": run,
                "drain": max(0, queued.max() - end) if len(queued) else 0,
                "itbsBefore": itbs[time < start].mean(),
                "itbsDuring": itbs[time.between(start, end)].mean(),
                "itbsAfter": itbs.iloc[-1],
            }
        )
    measured = pd.DataFrame(rows, columns=["run", "drain", "itbsBefore", "itbsDuring", "itbsAfter"])
    cases = pd.MultiIndex.from_product([_READINGS.values(), _ROUTINGS], names=["reading", "routing"])
    return runs.merge(measured, on="run").set_index(cases.names).reindex(cases)


def _table(outcomes: pd.DataFrame) -> Table:
    rows = outcomes.reset_index()
    columns = {
        "Reading": rows["reading"],
        "Routing": rows["routing"],
        "Pulse (flits/ns/host)": rows["pulseLoad"],
        "Peak latency (µs)": rows["peakSeriesLatency"] / 1000,
        "Drained after (ms)": rows["drain"].round(2),
        "State": rows["state"],
        "Delivered": rows["delivered"],
        "Undelivered": rows["undelivered"],
        "ITB overflows": rows["itbOverflows"],
    }
    caption = f"Drained: from the end of the pulse until latency is under {_RECOVERED} times its first value."
    return Table(pd.DataFrame(columns), caption)


def _claims(outcomes: pd.DataFrame) -> list[Claim]:
    ud, detector = (outcomes.xs(routing, level="routing") for routing in _ROUTINGS)
    return [
        within(
            f"UD's peak latency is about {_PUBLISHED_RATIO} times that of UD_ITB_DET.",
            "The ratio",
            ud["peakSeriesLatency"] / detector["peakSeriesLatency"],
            _PUBLISHED_RATIO * (1 - ABOUT),
            _PUBLISHED_RATIO * (1 + ABOUT),
        ),
        within(
            "UD needs much longer to deliver what the pulse brought.",
            "UD_ITB_DET's time to drain, as a share of UD's,",
            detector["drain"] / ud["drain"],
            highest=0.5,
        ),
        within(
            "The detector brings in the ITBs when the pulse comes.",
            "Their use before it, as a share of that during it,",
            detector["itbsBefore"] / detector["itbsDuring"],
            highest=ABOUT,
        ),
        within(
            "It gives them up when the congestion has passed.",
            "Their use at the end, as a share of that during the pulse,",
            detector["itbsAfter"] / detector["itbsDuring"],
            highest=ABOUT,
        ),
    ]


def _explanation(peaks: pd.DataFrame) -> Note:
    text = (
        "The ratio depends on where the pulse lies between the two saturation throughputs. Read per switch, "
        "it saturates UD alone, so UD_ITB_DET hardly queues. Read per host, it saturates both, and an "
        "in-transit backlog also lowers what UD_ITB_DET delivers, as under Figure 2. No other reading of the "
        "routes or the detector in `cowsim reproduce causes` brings it near the paper's."
    )
    ratio = (peaks["UD"] / peaks["UD_ITB_DET"]).dropna()
    crossings = np.flatnonzero(np.diff(ratio > _PUBLISHED_RATIO)).tolist()
    spans = " and ".join(f"between {ratio.index[at]:g} and {ratio.index[at + 1]:g}" for at in crossings)
    if spans:
        text += f" The ratio passes the paper's {_PUBLISHED_RATIO} at heights {spans} flits/ns/host."
    return Note(text, "Where we differ")


def _draw_series(series: pd.DataFrame, pulse: tuple[float, float]) -> matplotlib.figure.Figure:
    figure, panels = new_figure(2, 2, panel=(4.6, 2.6), sharex=True, sharey="row")
    for latency, itbs, (sharing, reading) in zip(panels[:2], panels[2:], _READINGS.items(), strict=True):
        for routing, curve in series[series["reading"] == reading].groupby("routing"):
            colour = routing_style(str(routing))["color"]
            cycles = curve["time_ms"] / _CYCLE_NS
            latency.plot(cycles, curve["total_latency_ns"], color=colour, label=routing)
            itbs.plot(cycles, 1000 * curve["itbs_per_message"], color=colour)
        for axes in (latency, itbs):
            axes.axvspan(pulse[0] / _CYCLE_NS, pulse[1] / _CYCLE_NS, color="#f3e9d2", zorder=0)
        latency.set(
            title=f"{reading.capitalize()}: a pulse of {_PUBLISHED_PULSE / sharing:g} flits/ns/host",
            yscale="log",
        )
        itbs.set_xlabel("Time of delivery (millions of clock cycles)")
    panels[0].set_ylabel("Average message latency,\nwith the source queue (ns)")
    panels[2].set_ylabel("ITBs used by 1,000 messages")
    next(axes for axes in reversed(panels[:2]) if axes.lines).legend()
    return figure


def _draw_heights(peaks: pd.DataFrame) -> matplotlib.figure.Figure:
    figure, (peak, ratio) = new_figure(1, 2, panel=(4.6, 3.1))
    for routing in _ROUTINGS:
        peak.plot(peaks[routing].dropna(), label=routing, **routing_style(routing))
    ratio.plot((peaks["UD"] / peaks["UD_ITB_DET"]).dropna(), **routing_style("UD_ITB"))
    ratio.axhline(_PUBLISHED_RATIO, color="#888888", linestyle="--", label=f"the paper's {_PUBLISHED_RATIO}")
    peak.set_ylabel("Peak latency (µs)")
    ratio.set_ylabel("Ratio of peaks, UD / UD_ITB_DET")
    for axes in (peak, ratio):
        for sharing, reading in _READINGS.items():
            height = _PUBLISHED_PULSE / sharing
            axes.axvline(height, color="#888888", linestyle=":", linewidth=1)
            axes.annotate(
                reading,
                (height, 1),
                xycoords=axes.get_xaxis_transform(),
                ha="center",
                va="bottom",
                color="#555555",
            )
        axes.set(
            xlabel="Height of the pulse (flits/ns/host)", yscale="log", xlim=(0, 1.15 * _PUBLISHED_PULSE)
        )
        axes.legend(loc="lower right" if axes is peak else "upper right", bbox_to_anchor=(0, 0, 0.86, 1))
    return figure
