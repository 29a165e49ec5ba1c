"""Cutting a list of links into rows and cells, at blanks, tabs, commas, semicolons or bars."""

import csv
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from cowsim.topology.draft import Device, Draft, is_whole_number

_SEPARATORS = "\t;,| "
# A row of only these is empty, or a line drawn under the headings.
_RULES = '"-=+:'
_SAMPLE_ROWS = 2000
# numpy.savetxt writes 7 as 7.000000000000000000e+00. Without a sign, 1e3 is a name.
_NUMBER = re.compile(r"\d{1,24}(?:\.0+|(?:\.\d{1,24})?[eE][+-]\d\d)?", re.ASCII)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_COMMENT_LINE = re.compile(rf'(?!{_SPREADSHEET_ERROR.pattern})(?:[#%]|//|```|"#\s)+')
_COMMENT_AT_END = re.compile(r"\s(?:#\s|#[^\d\s,;])")
_SETTING = re.compile(r"[\w|]+ ?=")
_DICTIONARY = re.compile(r"""[\s,;]"?\{(?=['}])""")
_ENTRY = re.compile(r"'(\w{1,80})': (?:np\.\w{1,20}\()?('[^']*'|[^,)}]*)")
_TUPLE = re.compile(r"\((?:[^()\"]|\((?:[^()\"]|\([^()\"]*+\))*+\))*+\)")
_ARROW = re.compile(r"\s(?:<?-{1,2}>|--?)\s")


class Row(NamedTuple):
    line: int
    cells: list[str]
    attributes: dict[str, str] | None = None
    """From the dictionary with which networkx ends a row."""


class Sheet(NamedTuple):
    rows: list[Row]
    separator: str
    comments: list[Row]
    """Those above the first row, which may hold its headings."""


def split(text: str, draft: Draft) -> Sheet:
    lines: list[tuple[int, str, dict[str, str] | None]] = []
    comments: list[tuple[int, str]] = []
    for line, row in enumerate(map(str.strip, unicodedata.normalize("NFKC", text).split("\n")), 1):
        if len(row) > csv.field_size_limit() // 2 or "\0" in row:
            draft.refuse("this is not a row of an edge list, and the file is in no other known format", line)
        if comment := _COMMENT_LINE.match(row):
            comments += [(line, row[comment.end() :].strip())] * (len(lines) < 2)
        elif _SETTING.match(row):
            draft.warn("passed over the lines that are settings, as name=value", line)
        elif row.strip(_SEPARATORS + _RULES):
            lines.append((line, *_without_ending(row)))
    separator = _separator([row for _, row, _ in lines[:_SAMPLE_ROWS]])
    rows = [Row(line, cells, more) for line, row, more in lines if (cells := _cells(row, separator))]
    rows = _cut_strays(rows)
    if rows and all(row.cells[0] == "" for row in rows):
        rows = [row._replace(cells=row.cells[1:]) for row in rows]
    return Sheet(rows, separator, [Row(line, _cells(row, separator)) for line, row in comments])


def _cut_strays(rows: list[Row]) -> list[Row]:
    """A row that was typed with another separator than the rest is a link all the same, and no title."""
    names = {name for row in rows if len(row.cells) > 1 for name in row.cells[:2]}

    def cut(row: Row) -> Row:
        words = re.split(f"[{_SEPARATORS}]+", row.cells[0])
        numbers = [number_in(word) is not None for word in words]
        known = numbers == [False, False] and not names.isdisjoint(words)
        return row._replace(cells=words) if known or all(numbers) else row

    return [cut(row) if len(row.cells) == 1 else row for row in rows]


def _without_ending(row: str) -> tuple[str, dict[str, str] | None]:
    attributes = None
    if row.endswith(("}", '}"')) and (opening := _DICTIONARY.search(row)):
        attributes = {name.lower(): value.strip("'") for name, value in _ENTRY.findall(row, opening.end())}
        row = row[: opening.start()]
    if comment := _COMMENT_AT_END.search(row):
        row = row[: comment.start()]
    if row.startswith("("):
        # networkx's names for the nodes of a grid.
        row = _TUPLE.sub(r'"\g<0>"', row)
    return row, attributes


def _separator(sample: list[str]) -> str:
    def merit(separator: str) -> tuple[bool, float]:
        """Names may hold a separator. Cut at the right one, the same names turn up in both columns."""
        pairs = [cells for row in sample if len(cells := _cells(row, separator)) >= 2]
        left, right = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        return 2 * len(pairs) > len(sample), len(left & right) / max(len(left | right), 1)

    # Blanks come last, but are the choice if nothing else is there.
    return max((mark for mark in _SEPARATORS if mark == " " or any(mark in row for row in sample)), key=merit)


def _cells(row: str, separator: str) -> list[str]:
    if separator == " ":
        row = row.replace("\t", " ") if '"' in row else _ARROW.sub(" ", row, count=1)
    if '"' in row:
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    else:
        cells = row.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def number_in(name: str) -> int | None:
    if is_whole_number(name):
        return int(name)
    value = Decimal(name) if _NUMBER.fullmatch(name) else None
    return int(value) if value is not None and value == int(value) else None


def refuse_spreadsheet_error(name: str, draft: Draft, line: int) -> None:
    if _SPREADSHEET_ERROR.match(name):
        draft.refuse(f"{name} is a spreadsheet's error, not a switch", line)


def device_named(name: str, draft: Draft, line: int) -> str:
    """The key of a device, which is taken for a switch if it is new."""
    refuse_spreadsheet_error(name, draft, line)
    number = number_in(name)
    key = name if number is None else str(number)
    if key not in draft.devices:
        draft.add_device(key, Device(key, False, line, number=number))
    return key
