"""What a benchmark measured."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from cowsim.netpipe import Row, peak_mbps

_SAME_SIZE = 1.001
_WARM_UP_FACTOR = 1.3
_WARM_UP_ROWS = 3
_STEADY_ROWS = 5


@dataclass(frozen=True)
class Measurement:
    file: Path
    benchmark: str
    rows: tuple[Row, ...]
    """By rising size. The time is one way, or if `windowed` that from one message to the next."""
    windowed: bool = False
    """A bandwidth test, which sends without waiting and so does not see the latency."""
    remarks: tuple[str, ...] = ()
    """On what was passed over in reading."""

    @property
    def name(self) -> str:
        """The file's, less any bytes that are not UTF-8."""
        return self.file.name.encode(errors="replace").decode()

    @property
    def latency_us(self) -> float | None:
        return None if self.windowed else round(self.rows[0].seconds * 1e6, 9)

    @property
    def peak_mbps(self) -> float:
        return peak_mbps(self.rows)

    def size_numbers(self) -> list[int]:
        """For each row, which size it is, from 0. A NetPIPE triplet is one size, and so are repeats."""
        sizes = sorted({row.bytes for row in self.rows})
        steps = [0, *(after - before for before, after in pairwise(sizes)), 0]
        first_of: dict[int, int] = {}
        first = sizes[0]
        for place, size in enumerate(sizes):
            if size in first_of:
                continue
            first = first_of[size] = first if size <= first * _SAME_SIZE else size
            # Two equal, small steps in a row; more of them are a linear schedule.
            before, step, *later = steps[place : place + 4]
            if len(later) == 2 and before != step == later[0] != later[1] and 3 * step < size:
                first_of[sizes[place + 1]] = first_of[sizes[place + 2]] = first
        numbers = {size: number for number, size in enumerate(sorted(set(first_of.values())))}
        return [numbers[first_of[row.bytes]] for row in self.rows]

    def warm_up_rows(self) -> int:
        """How many of the first rows took clearly longer than the larger sizes after them."""
        for place, row in enumerate(self.rows[:_WARM_UP_ROWS]):
            later = sorted(other.seconds for other in self.rows[place + 1 : place + 1 + _STEADY_ROWS])
            if len(later) < 2 or row.seconds < _WARM_UP_FACTOR * later[len(later) // 2]:
                return place
        return _WARM_UP_ROWS
