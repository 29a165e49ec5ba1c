"""From what a user names to what the models read."""

import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Quantity
from cowsim.workloads import calls, simgrid
from cowsim.workloads.converted import Converted
from cowsim.workloads.goal import convert_goal
from cowsim.workloads.goal import graph as goal_graph
from cowsim.workloads.limits import MOST_RANKS
from cowsim.workloads.otf import convert_otf2
from cowsim.workloads.programs import Program
from cowsim.workloads.specs import Collective, looks_named, named_workload
from cowsim.workloads.streams import open_text

WorkloadSource: TypeAlias = str | os.PathLike[str] | Program

_log = logging.getLogger("cowsim")


@dataclass(frozen=True)
class Workload:
    name: str
    form: str  # collective, halo, program, goal, simgrid, otf2, calls or graph
    facts: Converted
    content: Path | Collective
    iterations: int = 1

    def assignments(self, job: str) -> Assignments:
        if isinstance(self.content, Path):
            return {f"{job}.file": self.content}
        return {
            f"{job}.collective": self.content.name,
            f"{job}.bytes": Quantity(self.content.bytes, "B"),
            f"{job}.ranks": self.facts.ranks,
            f"{job}.iterations": self.iterations,
        }

    def collectives_by_rule(self) -> set[str]:
        """The collectives that it calls without naming their algorithm."""
        if not isinstance(self.content, Path):
            return set() if ":" in self.content.name else {self.content.name}
        return set() if self.form in ("goal", "graph") else calls.collectives_in(self.content)


def _file_in(folder: Path) -> Path:
    found = [*folder.glob("*.otf2"), *folder.glob("index.txt")]
    if len(found) != 1:
        raise InputError("this is a folder; name the trace's .otf2 file or its index", folder)
    return found[0]


def _form_of(path: Path) -> str:
    with open_text(path) as stream:
        start = stream.read(2**16)
    with path.open("rb") as raw:
        mark = raw.read(16)
    if mark.startswith((goal_graph.MARK, calls.MARK.encode())):
        return "graph" if mark == goal_graph.MARK else "calls"
    if b"OTF2\0" in mark[:8]:
        return "otf2"
    if re.match(r"\s*(num_ranks|/\*|//|rank\s+\d+\s*\{)", start, re.IGNORECASE):
        return "goal"
    lines = (line.partition("#")[0].split() for line in start.split("\n"))
    words = next(filter(None, lines), [])
    if words and (simgrid.is_call(words) or words[-1].endswith(".txt") or simgrid.listed_file(path, words)):
        return "simgrid"
    known = (
        "a GOAL schedule, which starts with num_ranks, a SimGrid trace or its index, or an OTF2 anchor file"
    )
    raise InputError(f"this is not {known}" if words else "the file is empty", path, 1)


def _describe_calls(path: Path) -> Converted:
    with path.open("rb") as stream:
        found = re.fullmatch(rb"cowsim-calls 1 +([0-9]{1,7})\s*", stream.readline(80))
    if not found or not 1 <= int(found[1]) <= MOST_RANKS:
        raise InputError(f"expected '{calls.MARK} RANKS', with 1 to {MOST_RANKS} ranks", path, 1)
    return Converted(int(found[1]))


def _read(path: Path, out: Path, flops: float | None) -> Workload:
    name = str(path)
    path = _file_in(path) if path.is_dir() else path
    form = _form_of(path)
    if form in ("calls", "graph"):
        return Workload(
            name, form, (_describe_calls if form == "calls" else goal_graph.describe_graph)(path), path
        )
    if form == "simgrid":
        facts = simgrid.convert_simgrid(path, out, flops or simgrid.RECORDED_FLOPS)
    else:
        facts = (convert_goal if form == "goal" else convert_otf2)(path, out)
    for counts, what in (
        (facts.unmodelled, "not modelled, so they take no time"),
        (facts.approximated, "approximated"),
    ):
        if counts:
            listed = ", ".join(f"{count} x {call}" for call, count in counts.most_common())
            _log.warning("%s: these calls are %s: %s", name, what, listed)
    return Workload(name, form, facts, out)


def load_workload(
    source: WorkloadSource,
    out: Path,
    ranks: int | None = None,
    iterations: int = 1,
    flops: float | None = None,
) -> Workload:
    """Writes `out`, unless the models can take the workload as it is."""
    if isinstance(source, Program):
        source.write(out)
        return Workload(source.name, "program", Converted(source.ranks), out)
    if not isinstance(source, str) or os.path.lexists(source) or not looks_named(source):
        return _read(Path(source), out, flops)
    named = named_workload(source, ranks, iterations)
    if isinstance(named, Program):
        named.write(out)
        return Workload(source, "halo", Converted(named.ranks), out)
    if ranks is None:
        raise InputError(f"{source}: give the number of ranks with --ranks")
    return Workload(source, "collective", Converted(ranks), named, iterations)
