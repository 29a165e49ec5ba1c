"""What the charts of the .anf files call. The IDE and opp_charttool put this folder on Python's path.

`config` is a name or a pattern. A configuration without results is drawn from those of its quick form.
`x`, `lines` and `panels` name iteration variables, run attributes or, for `x`, a scalar.
"""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from omnetpp.scave import chart, results, utils

_PANEL_INCHES = (4.6, 3.4)
_MARKERS = "so^DvPX*<>hp"
_LATENCY_SPAN = 4
_MONITOR = "*.monitor"

Style = dict[str, Any]
Draw = Callable[[Axes, pd.DataFrame, Style], None]


def _load(query: Callable[..., pd.DataFrame], config: str, module: str, names: Sequence[str]) -> pd.DataFrame:
    wanted = " OR ".join(f'name =~ "{name}"' for name in names)
    for candidate in (config, f"{config}Quick"):
        found = query(
            f'runattr:configname =~ "{candidate}" AND module =~ "{module}" AND ({wanted})',
            include_attrs=True,
            include_runattrs=True,
            include_itervars=True,
            convert_to_base_unit=False,
        )
        if not found.empty:
            return _in_run_order(found)
    raise chart.ChartScriptError(f"No results of {config} in the folder 'results'. Run it first.")


def _in_run_order(found: pd.DataFrame) -> pd.DataFrame:
    for column in found.columns.difference(["vectime", "vecvalue", "value"]):
        text = found[column].astype(str).str.strip('"')
        numbers = pd.to_numeric(text, errors="coerce")
        found[column] = numbers if numbers.count() == found[column].count() else text
    return found.sort_values(["configname", "runnumber"], kind="stable")


def _title(found: pd.DataFrame, name: str) -> str:
    units = found.loc[found["name"] == name].get("unit", pd.Series()).astype(str)
    unit = next((unit for unit in units if unit not in ("", "nan", "None")), None)
    return f"{name} ({unit})" if unit else name


def _runs(found: pd.DataFrame) -> pd.DataFrame:
    """A row a run and a column a scalar, summed over the modules."""
    values = found.pivot_table(index="runID", columns="name", values="value", aggfunc="sum")
    return found.drop_duplicates("runID").drop(columns=["name", "value"]).join(values, on="runID")


def _groups(rows: pd.DataFrame, keys: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    def word(key: str, value: object) -> str:
        return str(value) if key in ("routing", "configname", "case") else f"{key}={value}"

    if not keys:
        return [("", rows)]
    return [
        (", ".join(map(word, keys, values)), group) for values, group in rows.groupby(list(keys), sort=False)
    ]


def _show(
    rows: pd.DataFrame, lines: Sequence[str], panels: Sequence[str], draw: Draw, **axes_settings: str
) -> None:
    properties = dict(chart.get_properties())
    utils.preconfigure_plot(properties)
    groups = _groups(rows, panels)
    labels = [label for label, _ in _groups(rows, lines)]
    width = min(len(groups), 2)
    height = math.ceil(len(groups) / width)
    figure = plt.gcf()
    figure.set_layout_engine("constrained")
    figure.suptitle(chart.get_name())
    for place, (title, panel) in enumerate(groups, start=1):
        axes = figure.add_subplot(height, width, place)
        for label, line in _groups(panel, lines):
            look = labels.index(label)
            draw(axes, line, {"label": label, "color": f"C{look}", "marker": _MARKERS[look % len(_MARKERS)]})
        axes.set(title=title, **axes_settings)
        axes.grid(alpha=0.3)
        if lines:
            axes.legend(fontsize="small")
    size = {
        "image_export_width": max(width, 1.5) * _PANEL_INCHES[0],
        "image_export_height": max(height, 1.4) * _PANEL_INCHES[1],
    }
    utils.export_image_if_needed(properties | {key: properties.get(key) or size[key] for key in size})
    utils.export_data_if_needed(rows, properties)


def curves(
    config: str, x: str, y: str, lines: Sequence[str] = (), panels: Sequence[str] = (), module: str = _MONITOR
) -> None:
    """A point a run, in the order of the runs. Repetitions are averaged."""
    found = _load(results.get_scalars, config, module, [x, y])

    def draw(axes: Axes, line: pd.DataFrame, style: Style) -> None:
        points = line.groupby("measurement", sort=False)[[x, y]].mean()
        axes.plot(points[x], points[y], markersize=4, **style)
        axes.locator_params(axis="x", nbins=5)
        if y == "latency":
            # Overload would flatten all that comes before it.
            lowest = max(np.asarray(drawn.get_ydata()).min() for drawn in axes.lines)
            axes.set_ylim(0, _LATENCY_SPAN * lowest)

    _show(
        _runs(found).dropna(subset=[x]), lines, panels, draw, xlabel=_title(found, x), ylabel=_title(found, y)
    )


def against_ud(config: str, y: str, x: str = "switches", panels: Sequence[str] = ()) -> None:
    """Each routing's scalar over UD's in the same case: the mean over the topologies, and the range."""
    runs = _runs(_load(results.get_scalars, config, _MONITOR, [y]))
    case = list(dict.fromkeys(["switches", "topology", "repetition", x, *panels]))
    baseline = runs.loc[runs["routing"] == "UD", [*case, y]]
    rows = runs[runs["routing"] != "UD"].merge(baseline, on=case, suffixes=("", "OfUd"))
    if rows.empty:
        raise chart.ChartScriptError(
            f"{config} needs runs of UD and of another routing on the same topology."
        )
    rows["ratio"] = rows[y] / rows[f"{y}OfUd"]

    def draw(axes: Axes, line: pd.DataFrame, style: Style) -> None:
        ratios = line.groupby(x, sort=False)["ratio"].agg(["min", "mean", "max"])
        places = [textwrap.fill(str(place), 9) for place in ratios.index]
        axes.plot(places, ratios["mean"], linestyle="none", **style)
        axes.vlines(places, ratios["min"], ratios["max"], color=style["color"])

    _show(rows, ["routing"], panels, draw, xlabel=x, ylabel=f"{y} / that of UD")


def side_by_side(config: str, y: str, x: str, panels: Sequence[str] = ()) -> None:
    """Each routing's scalar for each value of a variable, which need not be a number."""
    found = _load(results.get_scalars, config, _MONITOR, [y])

    def draw(axes: Axes, line: pd.DataFrame, style: Style) -> None:
        means = line.groupby(x, sort=False)[y].mean()
        axes.plot([str(place) for place in means.index], means, linestyle="none", **style)
        axes.tick_params(axis="x", labelrotation=30)

    _show(_runs(found), ["routing"], panels, draw, xlabel=x, ylabel=_title(found, y))


def series(config: str, name: str, lines: Sequence[str] = (), panels: Sequence[str] = ()) -> None:
    """One of the monitor's vectors against time."""
    found = _load(results.get_vectors, config, _MONITOR, [f"{name}:vector"])

    def draw(axes: Axes, line: pd.DataFrame, style: Style) -> None:
        axes.plot(line["vectime"].iloc[0] * 1e3, line["vecvalue"].iloc[0], markersize=0, **style)

    _show(found, lines, panels, draw, xlabel="time (ms)", ylabel=_title(found.assign(name=name), name))


def by_size(config: str, name: str, yscale: str = "linear") -> None:
    """The scalars NAME[BYTES], with a line for each case that tried several sizes of message."""
    found = _load(results.get_scalars, config, "**", [f"{name}[*]"])
    found["bytes"] = found["name"].str.extract(r"\[(\d+)\]", expand=False).astype(int)
    found["name"] = name
    found["case"] = (
        found["configname"] + " " + found["measurement"].fillna("").astype(str).str.replace("$", "")
    )
    several = found.groupby("case")["bytes"].transform("nunique") > 1
    found = found[several] if several.any() else found

    def draw(axes: Axes, line: pd.DataFrame, style: Style) -> None:
        means = line.groupby("bytes")["value"].mean()
        axes.plot(means.index, means, markersize=3, **style)

    _show(
        found,
        ["case"],
        (),
        draw,
        xlabel="message (B)",
        ylabel=_title(found, name),
        xscale="log",
        yscale=yscale,
    )
