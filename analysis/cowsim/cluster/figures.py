"""The files of `cowsim compare --out`."""

import io
import math
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from cowsim.cluster.findings import FILES, PICTURE_FORMATS, PICTURES, TABLES, Findings, busier_direction
from cowsim.errors import optional_extra
from cowsim.outputs import Content, csv_text, write_together
from cowsim.report.style import new_figure, series_style, styled
from cowsim.topology.draw import draw_network

_PANELS_ACROSS = 3


def _as_text(label: str) -> str:
    return label.replace("$", r"\$")


def _latency_curves(findings: Findings) -> Figure:
    figure, (axes,) = new_figure(panel=(6.4, 4.2))
    handles = []
    for index, row in enumerate(findings.summary):
        points = [point for point in findings.curves if point["routing"] == row["routing"]]
        style = series_style(index)
        # NaN breaks the line, so that only steady neighbours are joined.
        accepted, latency, interval = (
            [point[key] if point["state"] == "steady" else math.nan for point in points]
            for key in ("accepted", "latency_ns", "latency_ci95_ns")
        )
        handles.append(axes.errorbar(accepted, latency, interval, elinewidth=0.7, **style))
        unsteady = [
            (point["accepted"], point["latency_ns"]) for point in points if point["state"] != "steady"
        ]
        if unsteady:
            axes.plot(*zip(*unsteady, strict=True), linestyle="", markerfacecolor="white", zorder=3, **style)
        if math.isfinite(row["route_bound"]):
            axes.axvline(row["route_bound"], color=style["color"], linestyle=":", linewidth=1)
    notes = ["hollow and unjoined: not steady"]
    if any(math.isfinite(row["route_bound"]) for row in findings.summary):
        notes.append("dotted: bound of the routes")
    if math.isfinite(findings.summary[0]["lp_bound"]):
        axes.axvline(findings.summary[0]["lp_bound"], color="grey", linestyle="--", linewidth=1)
        notes.append("dashed: bound of any routing")
    axes.set(xlabel="accepted throughput (payload flits/ns/host)", ylabel="network latency (ns)")
    axes.set(xlim=(0, None), ylim=(0, None), title="; ".join(notes))
    axes.legend(handles, [_as_text(row["routing"]) for row in findings.summary], loc="upper left")
    return figure


def _link_pictures(findings: Findings) -> Figure:
    count = len(findings.summary)
    across = min(count, _PANELS_ACROSS)
    figure, panels = new_figure(math.ceil(count / across), across, panel=(5.2, 4.6))
    for axes, row in zip(panels, findings.summary, strict=False):
        links = [link for link in findings.links if link["routing"] == row["routing"]]
        use = None if row["deadlocked"] else list(map(busier_direction, links))
        draw_network(axes, findings.network, row["root"], use)
        root = "" if row["root"] is None else f", root {row['root']}"
        state = "deadlocked" if row["deadlocked"] else "at saturation"
        axes.set_title(f"{_as_text(row['routing'])} {state}{root}")
    for axes in panels[count:]:
        axes.set_axis_off()
    return figure


def _pictures(figure: Figure, name: str, out: Path) -> dict[Path, Content]:
    streams = {kind: io.BytesIO() for kind in PICTURE_FORMATS}
    for kind, stream in streams.items():
        figure.savefig(stream, format=kind)
    return {out / f"{name}.{kind}": stream.getvalue() for kind, stream in streams.items()}


def write_findings(findings: Findings, out: Path) -> None:
    files: dict[Path, Content] = {
        out / f"{name}.csv": csv_text(pd.DataFrame(getattr(findings, name))) for name in TABLES
    }
    for name, draw in zip(PICTURES, (_latency_curves, _link_pictures), strict=True):
        with optional_extra(f"{name}.png"), styled():
            files |= _pictures(draw(findings), name, out)
    write_together(files)
    for name in FILES:
        if out / name not in files:
            (out / name).unlink(missing_ok=True)  # it shows an earlier comparison
