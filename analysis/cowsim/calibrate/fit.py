"""Time against size as a few straight lines, by least squares of the relative error."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cowsim.netpipe import Row

MOST_SWITCH_POINTS = 3
# Seconds a byte on the fastest and the slowest link that the hosts' models take.
LEAST_BYTE_TIME, MOST_BYTE_TIME = 1e-13, 5e-5

_NOISE = 0.01  # a relative error that is not worth another switch point
_CONSTANTS_A_LINE = 3
_TELLING_SHARE = 0.25  # of a message's time: with less due to its bytes, their rate is noise

Numbers = NDArray[np.float64]


class Segment(NamedTuple):
    """From `from_size` up to the next segment, a message takes `fixed + byte_time * size` seconds."""

    from_size: int
    fixed: float
    byte_time: float


class Fit(NamedTuple):
    segments: list[Segment]
    link_byte_time: float
    gaps: list[tuple[int, int]]
    """For each switch point, the fitted sizes on either side. It may lie anywhere between them."""


def fit_segments(rows: Sequence[Row], size_numbers: Sequence[int], least_fixed: float) -> Fit:
    """Rows rise in size. Each segment spans at least two size numbers, if there are two."""
    sizes = np.array([row.bytes for row in rows], dtype=float)
    times = np.array([row.seconds for row in rows])
    cuts = _best_cuts(sizes, times, np.array(size_numbers), least_fixed)
    spans = [slice(start, end) for start, end in itertools.pairwise(cuts)]

    def lines(least_byte_time: float) -> list[tuple[float, float]]:
        fits = (_growing_fits(sizes[span], times[span], least_fixed, least_byte_time) for span in spans)
        return [(float(fixed[-1]), float(byte_time[-1])) for fixed, byte_time, _ in fits]

    # No protocol is faster than the link, so the fastest that shows a rate gives the link's.
    free = lines(LEAST_BYTE_TIME)
    telling = [
        byte_time
        for (_, byte_time), span in zip(free, spans, strict=True)
        if byte_time * np.ptp(sizes[span]) >= _TELLING_SHARE * times[span][-1]
    ]
    link = min(telling or [byte_time for _, byte_time in free])
    # Nor is the link slower than any message crossed it.
    link = max(min(link, float(np.min(times / np.maximum(sizes, 1)))), LEAST_BYTE_TIME)
    final = lines(link)
    gaps = [(rows[cut - 1].bytes, rows[cut].bytes) for cut in cuts[1:-1]]
    starts = [_switch_point(*gap, *pair) for gap, pair in zip(gaps, itertools.pairwise(final), strict=True)]
    return Fit([Segment(start, *line) for start, line in zip([0, *starts], final, strict=True)], link, gaps)


def _growing_fits(
    sizes: Numbers, times: Numbers, least_fixed: float, least_byte_time: float
) -> tuple[Numbers, Numbers, Numbers]:
    """The best line through the first row, the first two and so on: fixed time, byte time, squared error.

    Running sums give all of them in one pass, where a solver would be called once for each.
    """
    u, v = 1 / times, sizes / times
    uu, uv, vv, su, sv = (np.cumsum(terms) for terms in (u * u, u * v, v * v, u, v))
    with np.errstate(divide="ignore", invalid="ignore"):
        unbounded = (uu * sv - uv * su) / (uu * vv - uv * uv)
        at_least_fixed = (sv - least_fixed * uv) / vv
    # The optimum is the unbounded one, or lies on the bound of one of the two constants.
    slopes = np.stack([np.zeros_like(uu), unbounded, at_least_fixed])
    byte_time = np.clip(np.nan_to_num(slopes), least_byte_time, MOST_BYTE_TIME)
    fixed = np.maximum((su - byte_time * uv) / uu, least_fixed)
    error = fixed**2 * uu + 2 * fixed * byte_time * uv + byte_time**2 * vv - 2 * (fixed * su + byte_time * sv)
    places = np.arange(len(sizes))
    best = error.argmin(axis=0), places
    return fixed[best], byte_time[best], np.maximum(error[best] + places + 1, 0)


def _best_cuts(sizes: Numbers, times: Numbers, numbers: NDArray[np.int64], least_fixed: float) -> list[int]:
    """The rows at which segments start, then the number of rows. Dynamic programming finds the optimum."""
    count = len(sizes)
    if numbers[0] == numbers[-1]:
        return [0, count]
    # error[k, end]: the least for the rows before `end` in k segments, the last of which starts at start_of.
    error = np.full((MOST_SWITCH_POINTS + 2, count + 1), np.inf)
    error[0, 0] = 0
    start_of = np.zeros(error.shape, dtype=int)
    for start in range(count):
        if start and sizes[start] == sizes[start - 1]:
            continue
        own = _growing_fits(sizes[start:], times[start:], least_fixed, LEAST_BYTE_TIME)[2]
        own[numbers[start:] == numbers[start]] = np.inf
        total = error[:-1, start, np.newaxis] + own
        start_of[1:, start + 1 :][total < error[1:, start + 1 :]] = start
        error[1:, start + 1 :] = np.minimum(total, error[1:, start + 1 :])

    distinct = len(set(numbers))

    def information_criterion(segments: int) -> float:
        misfit = math.log(error[segments, count] / count + _NOISE**2)
        return distinct * misfit + _CONSTANTS_A_LINE * segments * math.log(distinct)

    cuts = [count]
    for segments in range(min(range(1, len(error)), key=information_criterion), 0, -1):
        cuts.append(int(start_of[segments, cuts[-1]]))
    return cuts[::-1]


def _switch_point(below: int, above: int, lower: tuple[float, float], upper: tuple[float, float]) -> int:
    """Where the lines cross, if that is between the two sizes; else halfway, on a logarithmic scale."""
    slope = lower[1] - upper[1]
    crossing = (upper[0] - lower[0]) / slope if slope else math.inf
    point = crossing if below < crossing < above else math.sqrt(below * above)
    return max(below + 1, round(point))
