"""Tables whose columns are named: by --columns, or by the headings of MPIBenchmarks.jl."""

import re
from collections.abc import Sequence

from cowsim.calibrate.formats.table import Line, Table
from cowsim.errors import InputError
from cowsim.netpipe import Row

_SECONDS = {"s": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_BYTES_A_SECOND = {"MB/s": 1e6, "MiB/s": 2.0**20, "GB/s": 1e9, "Mbps": 1e6 / 8, "Gbps": 1e9 / 8}
_JULIA_TITLE = re.compile(r"\b((?:OSU|IMB) [\w -]{1,40}) with type \w+ on (\d+) MPI ranks", re.IGNORECASE)
_JULIA_USABLE = ("osu latency", "osu bandwidth", "imb pingpong")
_JULIA_HEADING = re.compile(r"(\w+)(?: \(([\w/]+)\))?")


def chosen_table(lines: Sequence[Line], columns: str) -> Table:
    names = [name.strip() for name in columns.split(",")]
    named = [name for name in names if name not in ("", "-")]
    units = [name for name in named if name in _SECONDS or name in _BYTES_A_SECOND]
    if len(units) != 1 or sorted(named) != sorted(["bytes", *units]):
        raise InputError(
            "--columns names the size and one unit, as in bytes,-,us. The units are "
            f"{', '.join(_SECONDS)} for a ping-pong's one-way time, and {', '.join(_BYTES_A_SECOND)} "
            f"for a stream. It cannot be {columns!r}"
        )
    return _table(
        lines[0],
        f"a table of bytes and {units[0]}",
        lines,
        names.index("bytes"),
        names.index(units[0]),
        units[0],
    )


def julia_tables(lines: Sequence[Line]) -> list[Table]:
    titles = [(place, title) for place, line in enumerate(lines) if (title := _JULIA_TITLE.search(line.text))]
    ends = [*(place for place, _ in titles[1:]), len(lines)]
    return [
        _julia_table(title[1], lines[start:end]) for (start, title), end in zip(titles, ends, strict=False)
    ]


def _julia_table(benchmark: str, lines: Sequence[Line]) -> Table:
    name = f"MPIBenchmarks.jl's {benchmark}"
    if benchmark.lower() not in _JULIA_USABLE:
        return Table(lines[0], name, unfit="not a ping-pong or a one-way stream")
    heading = next((line for line in lines if "size (bytes)" in line.text.lower()), lines[0])
    columns = _JULIA_HEADING.findall(heading.text.lower())
    units = {unit.lower(): unit for unit in (*_SECONDS, "MB/s")}
    for place, (column, unit) in enumerate(columns):
        if columns[0][0] == "size" and column in ("latency", "avg_time", "bandwidth") and unit in units:
            return _table(lines[0], name, lines, 0, place, units[unit])
    heading.refuse("expected the headings size (bytes) and latency (us); --columns says what the columns are")


def _table(title: Line, name: str, lines: Sequence[Line], size_column: int, column: int, unit: str) -> Table:
    def read_row(line: Line) -> Row | None:
        cells = line.cells()
        if len(cells) <= max(size_column, column):
            return None
        size, value = line.size(cells[size_column]), float(line.decimal(cells[column]))
        if unit in _SECONDS:
            return Row(size, value * _SECONDS[unit])
        if value <= 0:
            line.refuse("a bandwidth must be above 0; start the test at a larger size")
        return Row(size, size / (value * _BYTES_A_SECOND[unit]))

    return Table(title, name, [line for line in lines if line.is_row()], read_row, unit not in _SECONDS)
