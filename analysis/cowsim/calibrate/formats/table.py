"""Lines of numbers, as benchmarks print them and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, NoReturn

from cowsim.calibrate.fit import MOST_BYTE_TIME
from cowsim.calibrate.measurement import Measurement
from cowsim.errors import InputError
from cowsim.netpipe import Row

MOST_LINES = 100_000
MOST_ROWS = 10_000
LARGEST_SIZE = 2**30
SHORTEST_TIME, LONGEST_LATENCY = 1e-9, 10.0

_LONGEST_LINE = 1000
# Colours, a mail's quote marks, and the rank from mpirun --tag-output, srun --label or mpiexec -l.
_DECORATION = re.compile(
    r"\x1b\[[\d;]*m|^>[> ]*|(?:\w{3} \w{3} [ \d:]+)?(?:\[[\w,@.:-]+\]){1,3}<std(?:out|err)>:|^\[\d+\] "
)
_RANK_LABEL = re.compile(r"^\s*\d+:(?!\s*[\d.]+\s*(?:bytes|[KMG]?B)\b)\s")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
# The two meanings of "mega" are 4.9% apart.
_RATE_TOLERANCE = 1.06


class Line(NamedTuple):
    file: Path
    number: int
    text: str
    ended: bool
    """False if the file stops before this line's end mark."""

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(cause, self.file, self.number)

    def cells(self) -> list[str]:
        bare = re.sub(r'"[^"]*"', "x", self.text.partition("#")[0]).strip()
        blanks_part = re.search(r"[^\s,]\s+[^\s,]", bare) and not re.search(r",\S*,|,\s", bare)
        separator = next((mark for mark in ";|" if mark in bare), " " if blanks_part else ",")
        row = " ".join(self.text.partition("#")[0].split())
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
        return [cell.strip() for cell in cells if cell.strip()]

    def is_row(self) -> bool:
        """It starts with a number, and is no sentence."""
        cells = self.cells() if re.match(r"[\s\",;|]*[+-]?\.?\d", self.text) else []
        words = sum(bool(re.search(r"[a-df-z:/]|\d-", cell, re.IGNORECASE)) for cell in cells)
        return bool(cells) and 2 * words <= len(cells) and not re.search(r"\d[:/-]\d", cells[0])

    def decimal(self, cell: str) -> Decimal:
        if _THOUSANDS.fullmatch(cell):
            self.refuse(f"the comma in {cell!r} may mark thousands or decimals; write 1234 or 1.234")
        digits = cell.replace(",", ".")
        if not _NUMBER.fullmatch(digits):
            self.refuse(f"expected a number, not {cell[:40]!r}")
        return Decimal(digits)

    def size(self, cell: str) -> int:
        size = self.decimal(cell)
        if size != int(size) or re.fullmatch(r"\d{1,3}\.000", cell):
            self.refuse(f"a size is a whole number of bytes, without separators, not {cell!r}")
        return int(size)

    def check_rate(self, size: int, time: Decimal, time_unit: float, rate: Decimal, rate_unit: float) -> None:
        """The rate column must agree with size and time, as far as the printed digits tell."""
        (least_time, most_time), (least_rate, most_rate) = _rounded_from(time), _rounded_from(rate)
        scale = time_unit * rate_unit
        if (
            not least_time * least_rate * scale / _RATE_TOLERANCE
            <= 8 * size
            <= most_time * most_rate * scale * _RATE_TOLERANCE
        ):
            self.refuse(
                f"the rate {rate:f} does not go with {size} bytes in {float(time) * time_unit:g} s; is this "
                "the sum of several pairs or of both directions, or are the columns in another order? "
                "--columns says what they are"
            )


def _rounded_from(value: Decimal) -> tuple[float, float]:
    half = 10.0 ** int(value.as_tuple().exponent) / 2
    return max(float(value) - half, 0), float(value) + half


def lines_of(path: Path, text: str) -> list[Line]:
    """Those that are not blank. No row or title is long, so only the start of a long line is kept."""
    ends = text.count("\n")
    if ends > MOST_LINES:
        raise InputError(f"more than the limit of {MOST_LINES} lines", path, MOST_LINES + 1)
    rows = (_DECORATION.sub("", row[:_LONGEST_LINE].replace("\0", "?")) for row in text.split("\n"))
    lines = (
        Line(path, number, _RANK_LABEL.sub("", row), number <= ends) for number, row in enumerate(rows, 1)
    )
    return [line for line in lines if line.text.strip(' \t\xa0,;|"')]


def sections(lines: Sequence[Line], title: re.Pattern[str]) -> Iterator[tuple[Line, str, Sequence[Line]]]:
    """Each line that holds the title, the title's first group, and the lines up to the next benchmark."""
    starts = [place for place, line in enumerate(lines) if _ANY_TITLE.search(line.text)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if match := title.search(lines[start].text):
            yield lines[start], match[1], lines[start + 1 : end]


_ANY_TITLE = re.compile(r"\bOSU\b.*\b(?:Test|Benchmark)\b|#\W*Benchmarking\b", re.IGNORECASE)


@dataclass
class Table:
    """One benchmark's part of a file. Its rows are read only if it is the one chosen."""

    title: Line
    benchmark: str
    body: Sequence[Line] = ()
    read_row: Callable[[Line], Row | None] = lambda _: None
    """Gives None for a line that was cut short."""
    windowed: bool = False
    unfit: str = ""
    """What kind of benchmark it is, if that kind cannot be used."""
    remarks: list[str] = field(default_factory=list)

    def measurement(self, lines: Sequence[Line]) -> Measurement:
        """`lines` are those of the whole file."""
        if len(self.body) > MOST_ROWS:
            self.body[MOST_ROWS].refuse(f"more than the limit of {MOST_ROWS} rows")
        rows = self._first_run(self._rows())
        if not any(row.bytes for row in rows):
            self.title.refuse(f"{self.benchmark} has no results here for a size above 0")
        read = {line.number for line in self.body[: len(rows)]}
        unread = set(range(min(read), max(read))) - read
        if stray := next((line for line in lines if line.number in unread and line.cells()), None):
            self.remarks.append(f"Line {stray.number} is not a row of the table; such lines were left out.")
        rows.sort(key=lambda row: row.bytes)
        return Measurement(self.title.file, self.benchmark, tuple(rows), self.windowed, tuple(self.remarks))

    def _rows(self) -> list[Row]:
        rows = []
        for line in self.body:
            last = line is self.body[-1]
            if row := None if last and self._stops_in_a_number() else self.read_row(line):
                rows.append(_checked(row, line))
            elif last:
                self.remarks.append(f"Line {line.number} is cut short, and was left out.")
            else:
                line.refuse(f"this row of {self.benchmark} is cut short, or has too few columns")
        return rows

    def _first_run(self, rows: list[Row]) -> list[Row]:
        """Another run starts where the sizes fall back, if it measures some of them again."""
        sizes = [row.bytes for row in rows]
        fall = next((at for at in range(1, len(rows)) if 2 * sizes[at] < sizes[at - 1]), len(rows))
        if set(sizes[:fall]).isdisjoint(sizes[fall:]):
            return rows
        line = self.body[fall].number
        self.remarks.append(f"The sizes start again at line {line}; used only the first run.")
        return rows[:fall]

    def _stops_in_a_number(self) -> bool:
        """The file ends in a number with fewer decimals than that of every row above."""
        if self.body[-1].ended:
            return False
        numbers = (re.search(r"\d(?:[.,](\d*))?\s*$", line.text) for line in self.body)
        *above, last = (len(number[1] or "") if number else 0 for number in numbers)
        return len(above) > 1 and last < min(above) == max(above)


def _checked(row: Row, line: Line) -> Row:
    if not 0 <= row.bytes <= LARGEST_SIZE:
        line.refuse(f"a size must be from 0 to the limit of {LARGEST_SIZE} bytes, not {row.bytes}")
    longest = LONGEST_LATENCY + row.bytes * MOST_BYTE_TIME
    if not SHORTEST_TIME <= row.seconds <= longest:
        doubt = "; are the columns in another order?" if row.seconds > longest else ""
        line.refuse(f"{row.bytes} bytes must take from 1 ns to {longest:.3g} s, not {row.seconds:g} s{doubt}")
    return row
