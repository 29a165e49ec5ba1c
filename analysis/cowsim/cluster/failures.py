"""`--fail`: cables and switches that fail during a run on InfiniBand."""

import re
from typing import Any

from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Verbatim
from cowsim.resultfile import RunRecords
from cowsim.topology import Topology

_EVENT = re.compile(r"([^\s,@][^@]*)(@[^\s,]*)")
_IN_NUMBERS = re.compile(r"[-:\d\s,]+")


def _numbered(place: str, topology: Topology) -> str:
    """A switch, its port or a pair of switches, from their names. A name may itself hold `-` or `:`."""
    if _IN_NUMBERS.fullmatch(place):
        return place
    from cowsim.subnet.channels import Channels  # needs numpy, which other runs should not wait for

    names = Channels(topology).switch_names

    def called(name: str) -> list[int]:
        return [at for at, node in enumerate(topology.switches) if name.strip() in (names[at], node.name)]

    readings = [str(at) for at in called(place)]
    for mark in re.finditer("[-:]", place):
        first, second = place[: mark.start()], place[mark.end() :]
        if mark[0] == "-":
            readings += [f"{a}-{b}" for a in called(first) for b in called(second)]
        elif second.isdecimal():
            readings += [f"{at}:{second}" for at in called(first)]
    if len(readings) > 1:
        raise InputError(f"--fail: {place!r} can mean {' or '.join(readings[:4])}; give one of those")
    if not readings:
        raise InputError(
            f"--fail: {place!r} is not SWITCH, SWITCH:PORT or SWITCH-SWITCH in {topology.source}, "
            f"whose switches have numbers from 0 and names such as {names[0]!r}"
        )
    return readings[0]


def failure_assignments(options: Options, topology: Topology) -> Assignments:
    given, delay = options.get("fail") or (), options.get("reroute_after")
    events = " ".join(
        _EVENT.sub(lambda event: _numbered(event[1], topology) + event[2], text) if "@" in text else text
        for text in ([given] if isinstance(given, str) else given)
    )
    if delay is not None:
        if not events:
            raise InputError("--reroute-after: nothing fails; give --fail LINK@TIME too")
        if not re.fullmatch(r"\d{1,15}(\.\d{1,15})? ?[pnum]?s", str(delay).strip(), re.ASCII):
            raise InputError(f"--reroute-after: {delay!r} is not a time such as 100us or 2ms")
    return {
        "*.failures.events": events or None,
        "*.failures.rerouteDelay": None if delay is None else Verbatim(delay.strip()),
    }


def failures_of(run: RunRecords) -> dict[str, Any]:
    """The keys that a point gains if something failed. Drops count from the start of the run."""
    times = run.scalars_of("failures")
    failed = [name.removeprefix("failed:") for name in times if name.startswith("failed:")]
    if not failed:
        return {}
    return {
        "dropped": int(run.scalars_of("monitor")["dropped"]),
        "dropped_packets": int(run.scalars_of("subnet")["packetsDropped"]),
        "failures": [
            {"link": name, "time_ns": times[f"failed:{name}"], "rerouted_ns": times.get(f"rerouted:{name}")}
            for name in failed
        ],
    }
