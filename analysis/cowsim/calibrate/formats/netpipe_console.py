"""What NetPIPE prints while it runs, in any version."""

import re
from collections.abc import Sequence

from cowsim.calibrate.formats.netpipe import BIDIRECTIONAL
from cowsim.calibrate.formats.table import Line, Table
from cowsim.netpipe import Row

_START = re.compile(r"\b\d+:\s*([\d.,]+)\s*(bytes|[KMG]?B)\s+\d+\s+times\s*-->", re.IGNORECASE)
_RESULT = re.compile(r"([\d.,]+)\s*([KMG]?)bps\s+in\s+([\d.,]+)\s*([num]?)sec", re.IGNORECASE)
_BOTH_WAYS = re.compile(r"in both directions|bidirectional mode", re.IGNORECASE)
_STREAMING = re.compile(r"streaming (?:data )?in one direction", re.IGNORECASE)
_MULTIPLES = {"": 1, "b": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_FRACTIONS = {"": 1.0, "m": 1e-3, "u": 1e-6, "n": 1e-9}


def tables(lines: Sequence[Line]) -> list[Table]:
    body = [line for line in lines if _START.search(line.text)]
    if not body:
        return []
    if both := next((line for line in lines if _BOTH_WAYS.search(line.text)), None):
        return [Table(both, "NetPIPE with -2 or --bidir", unfit=BIDIRECTIONAL)]
    streaming = any(_STREAMING.search(line.text) for line in lines)
    return [Table(body[0], f"NetPIPE console{', streaming' * streaming}", body, _read_row, streaming)]


def _read_row(line: Line) -> Row | None:
    start, result = _START.search(line.text), _RESULT.search(line.text)
    if start is None or result is None:
        return None
    size = int(line.decimal(start[1]) * _MULTIPLES[start[2][0].lower()])
    time, time_unit = line.decimal(result[3]), _FRACTIONS[result[4].lower()]
    line.check_rate(size, time, time_unit, line.decimal(result[1]), _MULTIPLES[result[2].lower()])
    return Row(size, float(time) * time_unit)
