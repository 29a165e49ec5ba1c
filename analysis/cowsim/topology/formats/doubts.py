"""The marks of an edge list: its rows must look like links, and like nothing else."""

import re
from collections import Counter
from typing import NoReturn

from cowsim.topology.draft import Draft, is_whole_number
from cowsim.topology.formats.attributes import MEASURES
from cowsim.topology.formats.headings import Columns, by_headings
from cowsim.topology.formats.quantities import number_of
from cowsim.topology.formats.rows import Row, number_in, refuse_spreadsheet_error

_IF_LINKS = "If each row is a link, give --format edgelist, or --columns to say what the columns are"
_FIGURE = re.compile(r"[+-]?\.?\d|nan$|inf$|$", re.IGNORECASE)
_NO_NAME = re.compile(r"^[=<>{}\[\]*-]|[=:{}<>]$|;.")
_SERIAL_NAME = re.compile(r".|\D.*\d\)?")
_WITH_PORT = re.compile(r"([^:/]+)[:/][a-z]*[\d/]+", re.IGNORECASE)
_FIGURES = MEASURES | {"size", "time", "value", "count", "load"}


def check_layout(rows: list[Row], columns: Columns, draft: Draft) -> None:
    """With or without headings. Every row has both ends."""

    def doubt(cause: str, row: Row = rows[0]) -> NoReturn:
        draft.refuse(f"{cause}. {_IF_LINKS}", row.line)

    if figures := _FIGURES & {name for place, name in enumerate(columns.names) if place in columns.ends}:
        doubt(f"{min(figures)!r} heads no switches, so this seems to be a table of data")
    if _has_row_names(rows, columns):
        doubt("the rows have one more cell than the headings; if it is R's row number, give --columns 2,3")
    pairs = [[row.cells[end] for end in columns.ends] for row in rows]
    uses = Counter(name for pair in pairs for name in pair)
    for row, pair in zip(rows, pairs, strict=True):
        if uses[pair[0]] == 1 and pair[0].lower() in ("total", "sum"):
            doubt("this row seems to be a sum, not a link", row)
        if all(uses[name] == 1 and not _SERIAL_NAME.fullmatch(name) for name in pair) and by_headings(
            row.cells
        ):
            doubt(f"{' '.join(row.cells)[:40]!r} seems to be headings, not a link", row)
    devices = [part[1] for name in uses if (part := _WITH_PORT.fullmatch(name))]
    if len(set(devices)) < len(devices) == 2 * len(rows) > 2:
        doubt("these names seem to end in ports, which need columns of their own")


def _has_row_names(rows: list[Row], columns: Columns) -> bool:
    """As R's write.table numbers the rows, without a heading."""
    return (
        len(columns.names) == 2
        and all(len(row.cells) == 3 and row.cells[0] == str(place) for place, row in enumerate(rows, 1))
        and not {row.cells[1] for row in rows} <= {row.cells[0] for row in rows}
        and not {row.cells[1] for row in rows}.isdisjoint(row.cells[2] for row in rows)
    )


def check_marks(rows: list[Row], draft: Draft) -> None:
    """Without headings. Every row has two cells or more."""

    def doubt(cause: str, row: Row = rows[0]) -> NoReturn:
        draft.refuse(f"{cause}. {_IF_LINKS}", row.line)

    if _has_coordinates(rows):
        doubt("this seems to list nodes with their coordinates before the links, as the Inet generator does")
    if _is_adjacency_list(rows):
        doubt("this may be an adjacency list, of a switch and its neighbours; then give --format adjlist")
    for row in rows:
        for name in row.cells[:2]:
            if "." in name and number_of(name.lstrip("-")) is not None and number_in(name) is None:
                doubt(f"{name[:40]!r} is a figure, not a switch, so this seems to be a table of data", row)
            refuse_spreadsheet_error(name, draft, row.line)
            if _NO_NAME.search(name) or name.count("(") != name.count(")"):
                doubt(f"{name[:40]!r} is no name for a switch, so this seems to be settings or code", row)
    widest = max(rows, key=lambda row: len(row.cells))
    extra = [cell for row in rows for cell in row.cells[2:]]
    words = {cell for cell in extra if not _FIGURE.match(cell)}
    if len(widest.cells) > 3 and (words or all(map(is_whole_number, extra))):
        doubt(
            f"{len(widest.cells)} columns are too many for an edge list without headings: some may be ports",
            widest,
        )
    left, right = ([row.cells[side] for row in rows] for side in (0, 1))
    if words and (
        not words.isdisjoint(left + right) or all(map(is_whole_number, right)) > is_whole_number(left[0])
    ):
        doubt("the third column may hold switches", widest)
    if _are_settings(left, right):
        doubt("these rows seem to be settings or prose: no name leads on to another link")


def _has_coordinates(rows: list[Row]) -> bool:
    """The numbers of nodes and links, a row for each node in turn, and a row for each link."""
    if len(rows[0].cells) != 2 or not all(map(is_whole_number, rows[0].cells)):
        return False
    nodes, links = map(int, rows[0].cells)
    return (
        nodes > 1
        and len(rows) == 1 + nodes + links
        and all(
            len(row.cells) > 2 and row.cells[0] == str(node) for node, row in enumerate(rows[1 : nodes + 1])
        )
    )


def _is_adjacency_list(rows: list[Row]) -> bool:
    """Each row starts with another switch, and its further cells are switches too."""
    firsts = {row.cells[0] for row in rows}
    wide = [row.cells for row in rows if len(row.cells) > 2]
    if not wide or len(firsts) < len(rows) or any(len(set(cells)) < len(cells) for cells in wide):
        return False
    switches = firsts | {row.cells[1] for row in rows}
    further = {cell for cells in wide for cell in cells[2:]}
    if further <= switches:
        return True
    # Switches that are only others' neighbours need no row, but then the numbers have no gaps.
    numbers = {number_in(name) for name in switches | further}
    return len(wide) < len(rows) and numbers in (set(range(len(numbers))), set(range(1, len(numbers) + 1)))


def _are_settings(keys: list[str], values: list[str]) -> bool:
    """A setting's value is no other's name, and settings do not hang together as a network does."""
    if not set(keys).isdisjoint(values) or all(map(_SERIAL_NAME.fullmatch, keys + values)):
        return False
    if all(number_in(name) is not None for name in keys + values):
        return False
    import networkx as nx

    apart = not nx.is_connected(nx.Graph(zip(keys, values, strict=True)))
    unique = len(set(keys)) == len(keys)
    numbered = sum(
        bool(_FIGURE.match(key)) > bool(_FIGURE.match(value)) for key, value in zip(keys, values, strict=True)
    )
    figures = sum(
        bool(_FIGURE.match(value)) > bool(_FIGURE.match(key)) for key, value in zip(keys, values, strict=True)
    )
    if 2 * figures > len(keys):
        return apart or unique
    return apart and 2 * max(len(set(keys)), numbered) > len(keys)
