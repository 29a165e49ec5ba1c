"""A NetPIPE curve: reading it from results, and writing it as np.out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cowsim.results import Results


@dataclass(frozen=True, order=True)
class Row:
    bytes: int
    seconds: float  # one way

    @property
    def mbps(self) -> float:
        """In 10^6 bit/s."""
        return 8 * self.bytes / self.seconds / 1e6

    def as_dict(self) -> dict[str, float]:
        return {"bytes": self.bytes, "seconds": self.seconds, "mbps": self.mbps}


def curve_of(results: Results, config: str | None = None, **itervars: object) -> list[Row]:
    """The curve, by rising size, of the runs with this configuration and these iteration variables.

    Times of one size from several runs, such as repetitions, are averaged. Without a run it is empty.
    """
    return timed_rows(results, "oneWayTime", config, **itervars)


def timed_rows(results: Results, scalar: str, config: str | None = None, **itervars: object) -> list[Row]:
    """Like `curve_of`, for any scalars named `scalar[BYTES]`."""
    scalars = results.scalars
    scalars = scalars[scalars["run"].isin(matching_runs(results, config, **itervars))]
    sizes = scalars["name"].astype(str).str.extract(rf"^{scalar}\[(\d+)\]$", expand=False).dropna()
    seconds = scalars["value"][sizes.index].groupby(sizes).mean()
    return sorted(Row(int(str(size)), float(time)) for size, time in seconds.items())


def matching_runs(results: Results, config: str | None = None, **itervars: object) -> list[str]:
    runs = results.runs
    wanted = itervars if config is None else {"config": config, **itervars}
    if not all(column in runs for column in wanted):
        return []
    names = runs["run"]
    for column, value in wanted.items():
        names = names.where(runs[column] == value)
    return list(names.dropna())


def peak_mbps(curve: Sequence[Row]) -> float:
    return max(row.mbps for row in curve)


def np_out_text(curve: Sequence[Row]) -> str:
    """The layout of NetPIPE 3.x, whose rates are in 2^20 bit/s."""
    return "".join(f"{row.bytes:8d} {row.mbps * 1e6 / 2**20:f} {row.seconds:12.8f}\n" for row in curve)
