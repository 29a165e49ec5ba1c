"""Who runs what, and the medians of their runs."""

import statistics
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from bench.booksim import run_booksim
from bench.measure import Sample
from bench.models import TOPOLOGY, run_embedded, run_omnetpp, run_oracle
from cowsim.ini.writing import ini_lines

Contestant = Callable[[Path], Sample]


@dataclass(frozen=True)
class Median:
    messages: float
    seconds: float
    megabytes: float
    visits_per_message: float
    loop_seconds: float

    @property
    def rate(self) -> float:
        return self.messages / self.seconds


def length(messages: int, quick: bool) -> list[str]:
    if quick:
        return ini_lines({"*.monitor.messages": messages // 500, "*.monitor.warmupFactor": 5})
    return ini_lines({"*.monitor.messages": messages})


def speed_contestants(quick: bool, booksim: Path | None, omnetpp: Path | None) -> dict[str, Contestant]:
    million = length(1_000_000, quick)
    field: dict[str, Contestant] = {
        "short": partial(run_embedded, "Short", million),
        "long": partial(run_embedded, "Long", million),
        "oracle short": partial(run_oracle, "Short", length(100_000, quick)[:1]),
        "oracle long": partial(run_oracle, "Long", length(10_000, quick)[:1]),
    }
    if booksim:
        cycles = 6_000 if quick else 90_000
        field["booksim short"] = partial(run_booksim, booksim, TOPOLOGY, 38, cycles)
        field["booksim long"] = partial(run_booksim, booksim, TOPOLOGY, 518, cycles)
    if omnetpp:
        field["omnetpp short"] = partial(run_omnetpp, omnetpp, "Short", million)
        field["omnetpp long"] = partial(run_omnetpp, omnetpp, "Long", million)
    return field


def scaling_contestants(quick: bool) -> dict[str, Contestant]:
    million = length(1_000_000, quick)
    smaller = ini_lines({"*.topology": "random:128:1"}) if quick else []
    return {
        "short": partial(run_embedded, "Short", million),
        "large": partial(run_embedded, "Large", million + smaller),
        "idle": partial(run_embedded, "Idle", million),
        "short x10": partial(run_embedded, "Short", length(10_000_000, quick)),
        "overload": partial(run_embedded, "Overload", million),
        "overload x10": partial(run_embedded, "Overload", length(10_000_000, quick)),
    }


def medians(field: Mapping[str, Contestant], rounds: int) -> dict[str, Median]:
    """The contestants take turns, so that a change in the machine's speed meets them all."""
    samples: dict[str, list[Sample]] = {name: [] for name in field}
    for name in track([*field] * rounds, "Measuring", console=Console(stderr=True), transient=True):
        with tempfile.TemporaryDirectory(prefix="cowsim-bench-") as folder:
            samples[name].append(field[name](Path(folder)))
    return {
        name: Median(
            statistics.median(run.messages for run in runs),
            statistics.median(run.usage.seconds for run in runs),
            statistics.median(run.usage.megabytes for run in runs),
            runs[0].visits_per_message,
            statistics.median(run.loop_seconds for run in runs),
        )
        for name, runs in samples.items()
    }
