"""Printing a command's result as a table or as JSON."""

import json
import math
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import typer

_WIDTH_IN_A_FILE = 400


def _plain(value: Any) -> Any:
    """JSON has neither NaN nor numpy scalars."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "item"):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(value: Any) -> None:
    print(json.dumps(_plain(value), indent=2))


def _cell(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.5g}" if abs(value) < 1e5 else f"{value:.0f}"
    return "-" if value is None else str(value)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Headings carry the units. Cells are never read as markup, and never cut short."""
    cells = [[_cell(value) for value in row] for row in rows]
    if not _print_plainly([headings, *cells] if any(headings) else cells, any(headings)):
        _print_folded(headings, cells)


def _print_plainly(rows: Sequence[Sequence[str]], has_headings: bool) -> bool:
    """If all fits. Importing rich would take an eighth of a short command's time."""
    text = "".join(map("".join, rows))
    if not (text.isascii() and text.isprintable() and len(set(map(len, rows))) == 1):
        return False
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)) for row in rows]
    on_terminal = sys.stdout.isatty()
    if len(lines[0]) > (shutil.get_terminal_size().columns if on_terminal else _WIDTH_IN_A_FILE):
        return False
    if on_terminal and has_headings:
        lines[0] = typer.style(lines[0], bold=True)
    typer.echo("\n".join(lines))
    return True


def _print_folded(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, show_header=any(headings))
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    console.print(table)
