"""The one description of a run. Every command and API call builds one, and `cowsim.ini.writing` writes it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cowsim.ned.values import Quantity

__all__ = [
    "Assignments",
    "IniValue",
    "Quantity",
    "Remarked",
    "RunDescription",
    "Verbatim",
    "assignments_in",
    "first_of",
]


class Verbatim(NamedTuple):
    """An expression, written as it is."""

    text: str


class Remarked(NamedTuple):
    """A value with a comment after it."""

    value: "IniValue"
    remark: str


# A `str` is always written as text, whatever it holds, and a `Path` as an absolute one.
IniValue: TypeAlias = bool | int | float | str | Path | Quantity | Verbatim | Remarked
# Keys with their values, in order: the first key that matches a parameter wins. `None` leaves NED's default.
Assignments: TypeAlias = Mapping[str, IniValue | None]


def first_of(*layers: Assignments) -> dict[str, IniValue]:
    """The keys that have a value, each with its first."""
    merged: dict[str, IniValue] = {}
    for layer in layers:
        merged |= {key: value for key, value in layer.items() if value is not None and key not in merged}
    return merged


def assignments_in(lines: Iterable[str]) -> dict[str, IniValue]:
    """Ini lines as assignments."""
    parts = (line.partition("=") for line in lines if line.strip() and not line.lstrip().startswith("#"))
    return first_of(*({key.strip(): Verbatim(value.strip())} for key, _, value in parts))


@dataclass(frozen=True, kw_only=True)
class RunDescription:
    """A choice for each layer of the stack. Where two fields match one parameter, the earlier field wins."""

    overrides: Sequence[str] = ()  # the user's ini lines, which go to the kernel beside the file
    extra: Assignments = field(default_factory=dict)  # what belongs to no one layer
    workload: Assignments = field(default_factory=dict)
    measurement: Assignments = field(default_factory=dict)  # monitors, and the files that they write
    host: Assignments = field(default_factory=dict)
    routing: Assignments = field(default_factory=dict)
    seed: int | None = None
    fabric: Assignments = field(default_factory=dict)
    network: str  # the full name of a NED type
    topology: str | None = None  # a generator or a wiring file
    recording: Assignments = field(default_factory=dict)

    def assignments(self) -> dict[str, IniValue]:
        return first_of(
            self.extra,
            self.workload,
            self.measurement,
            self.host,
            self.routing,
            {"seed-set": self.seed},
            self.fabric,
            {"network": Verbatim(self.network), "*.topology": self.topology},
            self.recording,
        )
