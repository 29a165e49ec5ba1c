"""`--fail`: cables and switches that fail during a run on InfiniBand."""

import re
from typing import Any

from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, Verbatim
from cowsim.resultfile import RunRecords


def failure_assignments(options: Options) -> Assignments:
    given, delay = options.get("fail") or (), options.get("reroute_after")
    events = given if isinstance(given, str) else " ".join(given)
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
