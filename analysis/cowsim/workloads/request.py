"""What `cowsim app` is asked, apart from the options that every experiment takes."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Quantity
from cowsim.routing import Algorithm
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource
from cowsim.workloads.specs import byte_count

_SIZE_WITH_UNIT = re.compile(r"(?<=[=,])[0-9]+[a-z]+(?=:)")


@dataclass(frozen=True, kw_only=True)
class AppRequest:
    """Each field is the option of the same name. Every combination of the first four is a case."""

    on: Sequence[TopologySource] = ()
    host: Sequence[str] = ()
    routing: Sequence[Routing | Algorithm] = ()
    placement: Sequence[str | os.PathLike[str]] = ()
    loggops: str | None = None
    baseline: str | None = None
    ranks: Sequence[int] = ()  # one for all workloads, or one for each
    iterations: int | None = None
    flops: float | None = None
    algorithm: Sequence[str] = ()
    ranks_per_host: int | None = None
    cores: int | None = None
    eager_limit: int | str | None = None
    reduce_ns: float | None = None
    background: str | float | None = None
    background_bytes: int | str | None = None
    out: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None

    def rules(self) -> str | None:
        rules = (re.sub(r"\s*([=,:])\s*", r"\1", rule).lower().replace("_", "-") for rule in self.algorithm)
        in_bytes = partial(_SIZE_WITH_UNIT.sub, lambda size: str(byte_count("--algorithm", size[0])))
        return " ".join(map(in_bytes, rules)) or None

    def reduce_byte_cost(self) -> Quantity | None:
        if self.reduce_ns is None:
            return None
        if not 0 <= self.reduce_ns <= 1000:
            raise InputError(f"--reduce-ns: {self.reduce_ns} is not a number from 0 to 1000")
        return Quantity(float(self.reduce_ns), "ns")


def size_of(option: str, value: int | str | None) -> Quantity | None:
    return None if value is None else Quantity(byte_count(option, value), "B")


def loggops_assignments(option: str, text: str) -> Assignments:
    """`default` leaves NED's, which are LogGOPSim's."""
    if text.strip().lower() == "default":
        return {}
    limits = {"latency": 1e12, "overhead": 1e12, "gap": 1e12, "byteGap": 1000, "byteOverhead": 1000}
    try:
        *times, eager = map(float, text.split(","))
        sound = all(0 <= time <= most for time, most in zip(times, limits.values(), strict=True))
    except ValueError:
        sound = False
    if not (sound and math.isfinite(eager) and eager.is_integer() and eager >= 0):
        raise InputError(
            f"{option}: {text!r} is not L,o,g,G,O,S, such as 2500,1500,1000,6,0,65535: three times in ns, "
            "two in ns a byte (up to 1000) and a size in bytes, none negative"
        )
    return {
        **{f"*.machine.{name}": Quantity(time, "ns") for name, time in zip(limits, times, strict=True)},
        "*.machine.eagerLimit": Quantity(min(int(eager), 2**41), "B"),
    }
