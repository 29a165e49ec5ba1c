"""The OSU micro-benchmarks. All their tables look alike, so the title decides."""

import re
from collections.abc import Sequence

from cowsim.calibrate.formats.table import Line, Table, sections
from cowsim.netpipe import Row

_TITLE = re.compile(r"\b(OSU\b.*\b(?:Test|Benchmark))\b", re.IGNORECASE)
_USABLE = re.compile(
    r"OSU MPI(?:-\w+)? (?:Persistent )?(Latency|Bandwidth)(?: Persistent)? Test", re.IGNORECASE
)
_UNFIT = {
    r"bi-?\s?dir": "a bidirectional benchmark",
    r"all-?to-?all|gather|scatter|reduce|broadcast|bcast|barrier|collect|neighbor": "a collective benchmark",
    r"multi": "a benchmark of several pairs or threads at once",
    r"put|get|accumulate|fetch|swap|one.?sided|atomic": "a one-sided benchmark",
    r"": "not a two-sided MPI latency or bandwidth test",
}


def tables(lines: Sequence[Line]) -> list[Table]:
    return [_table(title, " ".join(name.split()), body) for title, name, body in sections(lines, _TITLE)]


def _table(title: Line, name: str, lines: Sequence[Line]) -> Table:
    usable = _USABLE.fullmatch(name)
    if usable is None:
        kind = next(kind for words, kind in _UNFIT.items() if re.search(words, name, re.IGNORECASE))
        return Table(title, name, unfit=kind)
    windowed = usable[1].lower() == "bandwidth"
    body = [line for line in lines if line.is_row()]
    columns = len(body[0].cells()) if body else 0

    def read_row(line: Line) -> Row | None:
        cells = line.cells()
        if len(cells) < max(columns, 2):
            return None
        if len(cells) > columns:
            line.refuse(f"expected {columns} columns, as in the first row of {name}")
        if "fail" in line.text.lower():
            line.refuse("the benchmark's validation failed at this size")
        size, value = line.size(cells[0]), float(line.decimal(cells[1]))
        if windowed and value <= 0:
            line.refuse("a bandwidth must be above 0; start the test at a larger size")
        return Row(size, (size / value if windowed else value) / 1e6)

    return Table(title, name, body, read_row, windowed)
