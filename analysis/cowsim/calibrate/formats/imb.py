"""The Intel MPI Benchmarks. Their Mbytes are 2^20 or 10^6 by version, so rates come from size and time."""

import re
from collections.abc import Sequence

from cowsim.calibrate.formats.table import Line, Table, sections
from cowsim.netpipe import Row

_TITLE = re.compile(r"#\W*Benchmarking\s+([\w-]+)", re.IGNORECASE)
_PING_PONG = re.compile(r"PingPong(?:(?:Any|Specific)Source)?", re.IGNORECASE)
_UNFIT = {
    r"^multi-|^uniband": "a benchmark of several pairs at once",
    r"pingping|sendrecv|exchange|^bi": "a bidirectional benchmark",
    r"alltoall|gather|scatter|reduce|bcast|barrier": "a collective benchmark",
    r"": "not a ping-pong",
}
_COLUMNS = 4


def tables(lines: Sequence[Line]) -> list[Table]:
    return [_table(*section) for section in sections(lines, _TITLE)]


def _table(title: Line, name: str, lines: Sequence[Line]) -> Table:
    if not _PING_PONG.fullmatch(name):
        kind = next(kind for words, kind in _UNFIT.items() if re.search(words, name, re.IGNORECASE))
        return Table(title, f"IMB {name}", unfit=kind)
    table = Table(title, f"IMB {name}", [line for line in lines if line.is_row()], _read_row)
    for line in lines:
        if re.match(r"\s*\d+\s+(?:time-out|out-of-mem|int-overflow)", line.text):
            table.body = [row for row in table.body if row is not line]
            table.remarks.append(f"The benchmark gave up on the size in line {line.number}.")
    return table


def _read_row(line: Line) -> Row | None:
    cells = line.cells()
    if len(cells) < _COLUMNS:
        return None
    size, time = line.size(cells[0]), line.decimal(cells[2])
    line.check_rate(size, time, 1e-6, line.decimal(cells[3]), 8e6)
    return Row(size, float(time) / 1e6)
