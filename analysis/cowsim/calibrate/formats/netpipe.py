"""NetPIPE's np.out. It has no title, so the version is told from the columns."""

from collections.abc import Sequence
from typing import NamedTuple

from cowsim.calibrate.formats.table import Line, Table
from cowsim.netpipe import Row

BIDIRECTIONAL = "a bidirectional benchmark"

# Its default schedule with every size doubled, as the bidirectional mode counts both directions.
_DOUBLED_START = [2, 4, 6, 8, 12, 16, 24, 26]


class _Layout(NamedTuple):
    version: str
    columns: int
    size: int
    time: int
    time_unit: float
    rate: int
    rate_unit: float

    def read_row(self, line: Line) -> Row | None:
        cells = line.cells()
        if len(cells) < self.columns:
            return None
        size, time = line.size(cells[self.size]), line.decimal(cells[self.time])
        rate = line.decimal(cells[self.rate])
        line.check_rate(size, time, self.time_unit, rate, self.rate_unit)
        # A time with one digit left, as in 0.000002, may be off by half.
        if len(time.as_tuple().digits) == 1 and len(rate.as_tuple().digits) > 2:
            return Row(size, 8 * size / (float(rate) * self.rate_unit))
        return Row(size, float(time) * self.time_unit)


_VERSION_2 = _Layout("2.x", columns=5, size=3, time=0, time_unit=1, rate=1, rate_unit=2**20)
_VERSION_3 = _Layout("3.x", columns=3, size=0, time=2, time_unit=1, rate=1, rate_unit=2**20)
_VERSION_4 = _Layout("4.x", columns=5, size=0, time=4, time_unit=1, rate=1, rate_unit=1e6)
_VERSION_5 = _Layout("5.x", columns=5, size=0, time=4, time_unit=1e-6, rate=1, rate_unit=1e9)


def tables(lines: Sequence[Line]) -> list[Table]:
    body = [line for line in lines if line.is_row()]
    if not body:
        return []
    layout = _layout(body[0])
    name = f"NetPIPE {layout.version}"
    start = [layout.read_row(line) for line in body[: len(_DOUBLED_START)] if line.ended]
    if [row.bytes for row in start if row] == _DOUBLED_START:
        return [Table(body[0], f"{name} with -2 or --bidir, whose sizes count double,", unfit=BIDIRECTIONAL)]
    return [Table(body[0], name, body, layout.read_row)]


def _layout(first: Line) -> _Layout:
    cells = first.cells()
    if len(cells) == _VERSION_3.columns:
        return _VERSION_3
    if len(cells) >= _VERSION_2.columns:
        seconds, _, bits, size = map(first.decimal, cells[:4])
        if bits == 8 * size > 0 and seconds != int(seconds):
            return _VERSION_2
        # Mbit/s times seconds is a thousandth of Gbit/s times microseconds.
        size, rate, time = (first.decimal(cells[column]) for column in (0, 1, 4))
        return _VERSION_4 if 0 < rate * time * 30_000 < 8 * size else _VERSION_5
    first.refuse(
        f"NetPIPE writes 3 or 5 columns, not {len(cells)}; the output of OSU or Intel benchmarks needs its "
        "title line, as a latency, a bandwidth and a collective look alike without it; or give --columns"
    )
