"""Edge lists and cabling sheets: a link in each row."""

import re
import unicodedata
from collections import Counter

from cowsim.topology.draft import Draft
from cowsim.topology.formats.attributes import EDGE_ATTRIBUTES, HOST_ROLES, MEASURES, add_edge
from cowsim.topology.formats.doubts import check_layout, check_marks
from cowsim.topology.formats.headings import IN_BYTES, SIDES, Columns
from cowsim.topology.formats.preamble import Preamble
from cowsim.topology.formats.rows import Row, Sheet, device_named, split

_POINT_BEFORE_THREE = re.compile(r"[1-9]\d{0,2}\.\d{3}(?!\d)")
_NOT_OF_A_LINK = {"bytes", "route", "injected", "delivered"}


def read(text: str, draft: Draft) -> None:
    sheet = split(text, draft)
    rows = sheet.rows
    if not draft.choices.given() and _holds_matrix(rows):
        cause = "this looks like an adjacency matrix; list the two switches of each link"
        draft.refuse(f"{cause}, or give --format edgelist if it does", rows[0].line)
    preamble = Preamble(sheet, draft)
    columns = preamble.columns
    if not rows:
        draft.refuse("it lists no links, and shows the marks of no other format; --format names one", 1)
    _check_rows(rows, columns, draft)
    _check_thousands(sheet, columns, draft)
    for row in rows:
        _add_link(row, columns, draft)
    _report_ignored(rows, columns, draft)
    _report_guesses(rows, preamble.counts, draft)


def _holds_matrix(rows: list[Row]) -> bool:
    """Bare, under the names of its columns, or also after those of its rows."""
    return any(_is_matrix([row.cells[left:] for row in rows[top:]]) for top, left in ((0, 0), (1, 0), (1, 1)))


def _is_matrix(rows: list[list[str]]) -> bool:
    """Square, with a diagonal of zeros, and symmetric or of zeros and ones."""
    return (
        len(rows) > 2
        and all(len(row) == len(rows) and row[place] == "0" for place, row in enumerate(rows))
        and (rows == list(map(list, zip(*rows, strict=True))) or set().union(*rows) == {"0", "1"})
    )


def _check_rows(rows: list[Row], columns: Columns, draft: Draft) -> None:
    settled = bool(draft.choices.given())
    expected = "expected the two switches of a link"
    for line, cells, _ in rows:
        if len(cells) <= max(columns.ends) or not all(cells[end] for end in columns.ends):
            other = (
                ""
                if settled or columns.names
                else "; if this is another format, such as adjlist, give --format"
            )
            draft.refuse(expected + other, line)
    if not settled and not columns.names:
        check_marks(rows, draft)
    if not settled:
        check_layout(rows, columns, draft)
    if not settled and (odd := _NOT_OF_A_LINK.intersection(columns.names)):
        cause = f"with the column {min(odd)}, this seems to list packets or routes"
        draft.refuse(f"{cause}; if each row is a link, give --format edgelist", rows[0].line - 1)
    widest = max(len(columns.names) or len(rows[0].cells), 3)
    if not settled and (wide := next((row for row in rows if len(row.cells) > widest), None)):
        draft.refuse(
            f"{expected}, in as many columns as the first row has; --columns says which they are", wide.line
        )


def _check_thousands(sheet: Sheet, columns: Columns, draft: Draft) -> None:
    """Where commas are decimal marks, as in most sheets with semicolons, 1.200 is twelve hundred."""
    places = [place for name, place in columns.attributes.items() if name in MEASURES]
    figures = [
        (row.cells[place], row.line) for row in sheet.rows for place in places if place < len(row.cells)
    ]
    unclear = [(cell, line) for cell, line in figures if _POINT_BEFORE_THREE.match(cell)]
    has_decimal_points = sum("." in cell for cell, _ in figures) > len(unclear)
    if unclear and (
        any("," in cell for cell, _ in figures) or (sheet.separator == ";" and not has_decimal_points)
    ):
        cell, line = unclear[0]
        draft.refuse(f"the point in {cell!r} may mark thousands or decimals; write 1200 or 1,2", line)


def _add_link(row: Row, columns: Columns, draft: Draft) -> None:
    line, cells, given = row
    attributes = {name: cells[place] for name, place in columns.attributes.items() if place < len(cells)}
    a, b = (device_named(cells[end], draft, line) for end in columns.ends)
    for side, key in enumerate((a, b)):
        if side == columns.host_end or attributes.get(f"{SIDES[side]}_type", "").lower() in HOST_ROLES:
            draft.devices[key].is_host = True
    add_edge(draft, a, b, attributes | (given or {}), True, line)


def _report_ignored(rows: list[Row], columns: Columns, draft: Draft) -> None:
    known = len(columns.names) or 2
    if draft.choices.columns is None and (
        wide := next((row for row in rows if len(row.cells) > known), None)
    ):
        which = "the second" if known == 2 else "the last heading"
        draft.warn(
            f"ignored the columns after {which}; --columns names one metres, cycles or gbps", wide.line
        )
    for name in columns.unused():
        reason = "each row is one cable, of metres or cycles if given"
        if IN_BYTES.search(name):
            reason = "a capital B means bytes, and rates are read in Gb/s"
        draft.warn(f"ignored the column {name[:40]!r}; {reason}")
    for name in sorted({name for row in rows for name in row.attributes or ()} - EDGE_ATTRIBUTES):
        draft.warn(f"ignored the attribute {name!r}")


def _report_lookalikes(draft: Draft) -> None:
    """No switch is declared, so a slip in a name makes another one."""
    spellings: dict[str, str] = {}
    for device in draft.devices.values():
        plain = unicodedata.normalize("NFKC", device.name).casefold().rstrip(".,;")
        if (first := spellings.setdefault(plain, device.name)) != device.name:
            draft.warn(f"took {first!r} and {device.name!r} for different switches", device.line)
            return


def _report_guesses(rows: list[Row], counts: list[int], draft: Draft) -> None:
    _report_lookalikes(draft)
    portless = [cable for cable in draft.cables if cable.a_port is None and cable.a != cable.b]
    arcs = Counter((cable.a, cable.b) for cable in portless)
    returned = next((cable for cable in portless if (cable.b, cable.a) in arcs), None)
    if returned and any(arcs[b, a] != times for (a, b), times in arcs.items()):
        advice = "each such pair is one cable, so list parallel cables in the same direction"
        draft.warn(f"only some links are listed in both directions; {advice}", returned.line)
    found = (len(draft.devices), len(rows), len(rows) / 2)
    if any(count not in found for count in counts):
        stated = " and ".join(map(str, counts))
        draft.warn(
            f"it starts by counting {stated}, but has {found[0]} switches and {found[1]} rows of links"
        )
    numbers = [device for device in draft.devices.values() if device.number is not None]
    if len(draft.devices) > len(numbers) > 2 * (len(draft.devices) - len(numbers)):
        odd = next(device for device in draft.devices.values() if device.number is None)
        draft.warn(f"took {odd.name!r} for the name of a switch, though most are numbers", odd.line)
