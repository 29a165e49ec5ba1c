"""Writing sections as report.html, with their figures and CSV files."""

import base64
import io
import numbers
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import jinja2
import matplotlib.figure
import pandas as pd
from markupsafe import Markup, escape
from matplotlib.backends.backend_agg import FigureCanvasAgg

from cowsim.outputs import csv_text, write_together
from cowsim.report.blocks import Block, DataFile, Figure, Section
from cowsim.report.style import styled

PAGE = "report.html"
_Kind = TypeVar("_Kind")


def write_report(
    out: Path,
    title: str,
    sections: Sequence[Section],
    summary: Sequence[Block] = (),
    map_figures: Callable[..., Iterable[dict[str, bytes]]] = map,
) -> list[Path]:
    """Returns the files written. None replaces an earlier one until all are complete.

    Drawing is nearly all of the work, and a parallel `map_figures` shares it out.
    """
    everything = [Section(title, summary), *sections]
    drawn = map_figures(_figure_files, _blocks(everything, Figure))
    files = {name: content for each in drawn for name, content in each.items()}
    files |= _data_files(_blocks(everything, DataFile))
    files[PAGE] = _page(title, summary, sections, files).encode()
    write_together({out / name: content for name, content in files.items()})
    return [out / name for name in files]


def _blocks(sections: Sequence[Section], kind: type[_Kind]) -> list[_Kind]:
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def _figure_files(block: Figure) -> dict[str, bytes]:
    files = {}
    with styled():
        _settle_layout(block.figure)
        for extension, metadata in (("png", None), ("svg", {"Date": None})):
            stream = io.BytesIO()
            block.figure.savefig(stream, format=extension, metadata=metadata)
            files[f"figures/{block.name}.{extension}"] = stream.getvalue()
    return files


def _settle_layout(figure: matplotlib.figure.Figure) -> None:
    """While a figure has a layout engine, even the one called "none", each saving draws it twice."""
    FigureCanvasAgg(figure)  # keeps one renderer, and with it the sizes of all texts
    figure.set_dpi(matplotlib.rcParams["savefig.dpi"])
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def _data_files(blocks: Sequence[DataFile]) -> dict[str, bytes]:
    parts = defaultdict(list)
    for block in blocks:
        parts[block.name].append(block.frame)
    return {name: csv_text(pd.concat(frames)).encode() for name, frames in parts.items()}


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "\N{EN DASH}"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, numbers.Real):
        number = float(value)
        return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
    return str(value)


def _heading_rows(frame: pd.DataFrame) -> list[list[tuple[str, int]]]:
    """Each level of the column names, as (text, columns spanned)."""
    *groups, names = (frame.columns.get_level_values(level) for level in range(frame.columns.nlevels))
    spans = [[(str(name), len(list(run))) for name, run in groupby(level)] for level in groups]
    return [*spans, [(str(name), 1) for name in names]]


def _page(title: str, summary: Sequence[Block], sections: Sequence[Section], files: dict[str, bytes]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cowsim.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "prose": _prose,
        "cell": _cell,
        "heading_rows": _heading_rows,
        "kind": lambda block: type(block).__name__,
        "svg": lambda block: base64.b64encode(files[f"figures/{block.name}.svg"]).decode(),
    }
    return environment.get_template(PAGE).render(title=title, summary=summary, sections=sections)
