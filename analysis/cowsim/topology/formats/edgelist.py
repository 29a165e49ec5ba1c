"""Edge lists: two switches a row, separated by blanks, tabs, commas, semicolons or bars."""

import csv
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from cowsim.topology.draft import Device, Draft, is_whole_number
from cowsim.topology.formats.attributes import EDGE_ATTRIBUTES, add_edge

_SEPARATORS = "\t;,| "
_SAMPLE_ROWS = 2000
_MOST_UNNAMED_COLUMNS = 4
# numpy.savetxt writes 7 as 7.000000000000000000e+00. Without a point, 1e3 is a name.
_NUMBER = re.compile(r"\d{1,24}(?:\.0+|\.\d{1,24}[eE][+-]\d\d)?")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
# Comments, the attribute dictionary of networkx's edge lists, and `key=value` header lines.
_IGNORED = re.compile(
    rf"^(?!{_SPREADSHEET_ERROR.pattern})(?:[#%]|//|[\w|]+ ?=).*|"
    r"\s(?:#\s.*|#[^\d\s,;]\S*(?:\s.*)?|\{(?:'.*)?\})$"
)
_END_HEADING = re.compile(r"(?:node|switch|router|vertex|end|id)?[ _]?[12abuvij]|switch|node|neighbou?r|peer")
_SOURCE_HEADING = re.compile(r"(?:source|src|from|origin)(?:[ _]?(?:node|switch|id))?")
_TARGET_HEADING = re.compile(r"(?:target|dst|dest|destination|to)(?:[ _]?(?:node|switch|id))?")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read(text: str, draft: Draft) -> None:
    if re.match(r'\s*(?:\{\s*"|\[\s*[\[{])', text):
        draft.refuse("JSON is not a topology format that cowsim reads; write the links as an edge list", 1)
    rows = _split(text, draft)
    if _is_matrix([row.cells for row in rows]):
        draft.refuse("this looks like an adjacency matrix; list the two switches of each link", rows[0].line)
    counts = _drop_preamble(rows, draft)
    headings = _take_headings(rows, draft)
    counts = counts or _take_count_row(rows, draft)
    if not rows:
        draft.refuse("it lists no links, and is in no other format that cowsim reads", 1)
    first, second = _end_columns(headings) or (0, 1)
    widest = max(len(rows[0].cells), len(headings), 3)
    for line, cells in rows:
        if len(cells) <= max(first, second) or not cells[first] or not cells[second] or len(cells) > widest:
            draft.refuse("expected the two switches of a link, in as many columns as the first row has", line)
        named = {name: cell for name, cell in zip(headings, cells, strict=False) if name in EDGE_ATTRIBUTES}
        ends = _switch(cells[first], draft, line), _switch(cells[second], draft, line)
        add_edge(draft, *ends, named, True, line)
    _report_guesses(rows, headings, counts, draft)


def _is_matrix(rows: list[list[str]]) -> bool:
    """Square, with a diagonal of zeros, and symmetric."""
    return (
        len(rows) > 2
        and all(len(row) == len(rows) and row[place] == "0" for place, row in enumerate(rows))
        and rows == list(map(list, zip(*rows, strict=True)))
    )


def _switch(name: str, draft: Draft, line: int) -> str:
    if _SPREADSHEET_ERROR.match(name):
        draft.refuse(f"{name} is a spreadsheet's error, not a switch", line)
    value = Decimal(name) if _NUMBER.fullmatch(name) else None
    number = int(value) if value is not None and value == int(value) else None
    key = name if number is None else str(number)
    if key not in draft.devices:
        draft.add_device(key, Device(key, False, line, number=number))
    return key


def _cells(row: str, separator: str) -> list[str]:
    if '"' in row:
        row = row.replace("\t", " ") if separator == " " else row
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    else:
        cells = row.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _split(text: str, draft: Draft) -> list[_Row]:
    lines = [(line, _IGNORED.sub("", row.strip())) for line, row in enumerate(text.split("\n"), 1)]
    lines = [(line, row) for line, row in lines if row.strip(_SEPARATORS + '"')]
    for line, row in lines:
        if len(row) > csv.field_size_limit() or "\0" in row:
            draft.refuse("this is not a row of an edge list, and the file is in no other known format", line)
    sample = [row for _, row in lines[:_SAMPLE_ROWS]]

    def merit(separator: str) -> tuple[bool, float]:
        """Names may hold a separator. Cut at the right one, the same names turn up in both columns."""
        pairs = [cells for row in sample if len(cells := _cells(row, separator)) >= 2]
        left, right = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        return 2 * len(pairs) > len(sample), len(left & right) / max(len(left | right), 1)

    # Blanks come last, but are the choice if nothing else is there.
    present = [mark for mark in _SEPARATORS if mark == " " or any(mark in row for row in sample)]
    separator = max(present, key=merit)
    rows = [_Row(line, _cells(row, separator)) for line, row in lines]
    if rows and all(row.cells[:1] == [""] for row in rows):
        rows = [_Row(line, cells[1:]) for line, cells in rows]
    return rows


def _drop_preamble(rows: list[_Row], draft: Draft) -> list[int]:
    """Removes titles, and returns the numbers that stand alone above the links."""
    usual = Counter(len(row.cells) for row in rows[::-1]).most_common(1)[0][0] if rows else 0
    if usual < 2:
        if rows:
            draft.refuse(
                "expected the two switches of a link; the file is in no other known format", rows[0].line
            )
        return []
    counts, start = [], 0
    for line, cells in rows:
        if len(cells) == 1 and is_whole_number(cells[0]):
            counts.append(int(cells[0]))
        elif (
            len(cells) == usual
            or start >= 4
            or _may_be_link(cells, rows[start + 1 :])
            or _end_columns(_lower(cells))
        ):
            break
        else:
            draft.warn(f"took {' '.join(cells)[:40]!r} for a title", line)
        start += 1
    del rows[:start]
    return counts


def _lower(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in cells]


def _may_be_link(cells: list[str], others: list[_Row]) -> bool:
    ends = set(cells[:2])
    return len(cells) >= 2 and (
        all(map(is_whole_number, ends)) or any(not ends.isdisjoint(row.cells[:2]) for row in others)
    )


def _end_columns(headings: list[str]) -> tuple[int, int] | None:
    sources = [place for place, name in enumerate(headings) if _SOURCE_HEADING.fullmatch(name)]
    targets = [place for place, name in enumerate(headings) if _TARGET_HEADING.fullmatch(name)]
    return (sources[0], targets[0]) if sources and targets else None


def _take_headings(rows: list[_Row], draft: Draft) -> list[str]:
    if not rows:
        return []
    headings = _lower(rows[0].cells)
    is_heading = _end_columns(headings) is not None
    names_an_end = any(
        _SOURCE_HEADING.fullmatch(name) or _TARGET_HEADING.fullmatch(name) for name in headings
    )
    if names_an_end and not is_heading and not _may_be_link(rows[0].cells, rows[1:]):
        draft.refuse("these headings name only one end of a link; expected source and target", rows[0].line)
    if not is_heading and len(rows) > 1 and not _may_be_link(rows[0].cells, rows[1:]):
        numbered = all(is_whole_number(cell) for row in rows[1:] for cell in row.cells[:2])
        is_heading = numbered or all(_END_HEADING.fullmatch(name) for name in headings[:2])
        if is_heading:
            draft.warn(f"took {' '.join(rows[0].cells)[:40]!r} for headings", rows[0].line)
    if is_heading:
        del rows[0]
        return headings
    if len(headings) > _MOST_UNNAMED_COLUMNS:
        cause = f"{len(headings)} columns are too many for an edge list without source and target headings"
        draft.refuse(f"{cause}, and the file is in no other known format", rows[0].line)
    return []


def _take_count_row(rows: list[_Row], draft: Draft) -> list[int]:
    """A first row of two numbers that are just the numbers of switches and links below it."""
    switches = len({cell for row in rows[1:] for cell in row.cells[:2]})
    if not switches or rows[0].cells != [str(switches), str(len(rows) - 1)]:
        return []
    draft.warn(
        "took this row for the numbers of switches and links; if it is a link, move it down", rows[0].line
    )
    del rows[0]
    return [switches, len(rows)]


def _report_lookalikes(draft: Draft) -> None:
    """No switch is declared, so a slip in a name makes another one."""
    spellings: dict[str, str] = {}
    for device in draft.devices.values():
        plain = unicodedata.normalize("NFKC", device.name).casefold().rstrip(".,;")
        if (first := spellings.setdefault(plain, device.name)) != device.name:
            draft.warn(f"took {first!r} and {device.name!r} for different switches", device.line)
            return


def _report_guesses(rows: list[_Row], headings: list[str], counts: list[int], draft: Draft) -> None:
    if len(headings) <= 2 and (wide := next((row for row in rows if len(row.cells) > 2), None)):
        draft.warn("ignored the columns after the second; head one metres or cycles to use it", wide.line)
    ends = _end_columns(headings) or (0, 1)
    for place, name in enumerate(headings):
        if name and place not in ends and name not in EDGE_ATTRIBUTES:
            draft.warn(
                f"ignored the column {name[:40]!r}; each row is one cable, of metres or cycles if given"
            )
    _report_lookalikes(draft)
    arcs = Counter((cable.a, cable.b) for cable in draft.cables if cable.a != cable.b)
    returned = next((cable for cable in draft.cables if (cable.b, cable.a) in arcs), None)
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
