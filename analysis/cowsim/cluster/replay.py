"""Replaying a trace."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cowsim.cluster.experiment import experiment
from cowsim.cluster.settings import Options, whole_number
from cowsim.errors import CowsimError, InputError
from cowsim.ini.description import Assignments
from cowsim.routing import Algorithm
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource


class Step(NamedTuple):
    cycle: int
    place: str  # a switch or a host
    event: str


class Story(NamedTuple):
    steps: list[Step]
    deadlock: CowsimError | None


def _replay(
    topology: TopologySource,
    trace: Path,
    routing: Routing | Algorithm,
    options: Options,
    monitor: Assignments,
    file_parameter: str,
) -> tuple[str, CowsimError | None]:
    """The text of the file that the monitor writes, and the deadlock if there was one."""
    if not trace.is_file():
        raise InputError("a trace must be a regular file" if trace.exists() else "no such file", trace)
    with experiment(topology, {**options, "allow_deadlock": True}) as bench:
        bench.reserve(file_parameter, "file", "monitor.typename", "source.typename")
        written = bench.folder / "monitor.txt"
        run = replace(
            bench.describe(routing),
            workload={"**.source.typename": "TraceSource", "**.source.file": trace},
            measurement={**monitor, f"*.monitor.{file_parameter}": written},
        )
        deadlocks = bench.run("replay", {"Replay": run}).deadlocks
        return written.read_text(encoding="utf-8"), deadlocks[0].error if deadlocks else None


def replay_trace(
    topology: TopologySource, trace: Path, routing: Routing | Algorithm, options: Options
) -> str:
    """CSV `packet,injected,delivered`, in cycles. Cyclic routes are run, and a deadlock is raised."""
    monitor = {"*.monitor.typename": "DrainMonitor"}
    text, deadlock = _replay(topology, trace, routing, options, monitor, "deliveryFile")
    if deadlock:
        raise deadlock
    return text


def explain_packet(
    topology: TopologySource, trace: Path, routing: Routing | Algorithm, options: Options, packet: int
) -> Story:
    """Each switch, each wait and each ITB of one packet, up to its delivery or to a deadlock."""
    monitor: Assignments = {
        "*.monitor.typename": "StoryMonitor",
        "*.monitor.packet": whole_number("--explain", packet),
    }
    text, deadlock = _replay(topology, trace, routing, options, monitor, "storyFile")
    rows = (line.split("\t", 2) for line in text.splitlines())
    steps = [Step(int(cycle), re.sub(r"\[(\d+)\]", r" \1", place), event) for cycle, place, event in rows]
    if not steps and not deadlock:
        raise InputError(f"--explain: there is no packet {packet}; the rows count from 0", trace)
    return Story(steps, deadlock)
