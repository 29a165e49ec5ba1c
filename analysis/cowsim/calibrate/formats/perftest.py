"""perftest: ib_send_lat, ib_write_bw and their kin. The heading names each column and its unit."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from cowsim.calibrate.formats.table import Line, Table
from cowsim.netpipe import Row

_TITLE = re.compile(r"\b((?:Send|RDMA_\w+|Atomic)[\w ]{0,40} (?:BW|Latency) Test)\b", re.IGNORECASE)
_HEADING = re.compile(r"#bytes\W+#iterations\b", re.IGNORECASE)
_COLUMN = re.compile(r"([^\[\]]*)\[([^\[\]]*)\]")
_UNFIT = {
    r"bidir": "a bidirectional benchmark",
    r"multicast": "a benchmark of several receivers",
    r"atomic|read latency": "a benchmark of round trips that the far host takes no part in",
}
# perftest's MB is 2^20 bytes; later versions say so.
_BITS = {"mb/sec": 8 * 2**20, "mib/sec": 8 * 2**20, "gb/sec": 10**9}


def tables(lines: Sequence[Line]) -> list[Table]:
    runs: list[tuple[Line, str, list[Line]]] = []
    title = ""
    for line in lines:
        if named := _TITLE.search(line.text):
            title = " ".join(named[1].split())
        elif _HEADING.search(line.text):
            runs.append((line, title, []))
        elif runs and line.is_row():
            runs[-1][2].append(line)
    # In a log of both ends, the server repeats the heading and the client's last row.
    longest = max((len(body) for _, _, body in runs), default=0)
    return [_table(*run) for run in runs if len(run[2]) > 1 or len(run[2]) == longest]


def _table(heading: Line, title: str, body: list[Line]) -> Table:
    name = f"perftest's {title or 'table'}"
    if kind := next((kind for words, kind in _UNFIT.items() if re.search(words, title, re.IGNORECASE)), None):
        return Table(heading, name, unfit=kind)
    columns = _COLUMN.findall(heading.text.lower().partition("#iterations")[2])
    places = {re.sub(r"\W", "", column): (place, unit) for place, (column, unit) in enumerate(columns, 2)}
    if len(body) > 1 and body[-1].cells() == body[-2].cells():
        body = body[:-1]
    time, rate = places.get("t_avg") or places.get("t_typical"), places.get("bwaverage")
    if time and time[1] == "usec":
        table = Table(heading, name, body, _latency_reader(time[0]))
    elif rate and rate[1] in _BITS:
        table = Table(heading, name, body, _bandwidth_reader(rate[0], _BITS[rate[1]]), windowed=True)
    else:
        heading.refuse(
            "expected perftest's column t_avg[usec], t_typical[usec] or BW average, in MB/sec or Gb/sec"
        )
    if not title:
        table.remarks.append("perftest's title is missing; took this for sends or writes in one direction.")
    return table


def _latency_reader(column: int) -> Callable[[Line], Row | None]:
    def read_row(line: Line) -> Row | None:
        cells = line.cells()
        return (
            Row(line.size(cells[0]), float(line.decimal(cells[column])) / 1e6)
            if len(cells) > column
            else None
        )

    return read_row


def _bandwidth_reader(column: int, unit: float) -> Callable[[Line], Row | None]:
    def read_row(line: Line) -> Row | None:
        cells = line.cells()
        if len(cells) <= column:
            return None
        size, rate = line.size(cells[0]), line.decimal(cells[column])
        # Millions of messages a second, which has more digits at small sizes.
        messages = line.decimal(cells[column + 1]) if len(cells) > column + 1 else Decimal(0)
        if messages > 0 and len(messages.as_tuple().digits) > len(rate.as_tuple().digits):
            line.check_rate(size, 1 / messages, 1e-6, rate, unit)
            return Row(size, 1e-6 / float(messages))
        if rate <= 0:
            line.refuse("a bandwidth must be above 0; start the test at a larger size")
        return Row(size, 8 * size / (float(rate) * unit))

    return read_row
