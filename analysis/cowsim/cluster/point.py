"""One point: a routing at one load."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from cowsim.cluster import settings
from cowsim.cluster.experiment import experiment, read_run
from cowsim.cluster.failures import failures_of
from cowsim.cluster.flows import flow_assignments, flows_of
from cowsim.cluster.loads import GBPS_PER_LOAD, parse_load
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import table_files
from cowsim.errors import InputError
from cowsim.ini.description import (
    Assignments,
)
from cowsim.ini.writing import ini_lines
from cowsim.outputs import refuse_overwriting
from cowsim.pages import page_in
from cowsim.resultfile import RunRecords
from cowsim.routing import Algorithm, routing_name
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource

STATES = ("steady", "saturated", "deadlocked", "too short", "drained")

_COUNTS = {
    "delivered": "delivered",
    "undelivered": "undelivered",
    "hosts": "hosts",
    "itb_overflows": "itbOverflows",
    "pool_peak_bytes": "poolPeak",
}
_MEASURES = {
    "offered": "offered",
    "accepted": "accepted",
    "accepted_ci95": "acceptedCi95",
    **{
        f"{key}{ending.lower()}_ns": f"{scalar}{ending.lstrip('_')}"
        for key, scalar in (("latency", "latency"), ("total_latency", "totalLatency"))
        for ending in ("", "_Ci95", "_P50", "_P95", "_P99")
    },
    "source_queue_ns": "sourceQueueTime",
    "wire_ns": "wireTime",
    "blocking_ns": "blockingTime",
    "itb_ns": "itbTime",
    "itbs_per_message": "itbsPerMessage",
    "switch_visits_per_message": "switchVisitsPerMessage",
    "host_link_use": "hostLinkUse",
}
_ETHERNET_COUNTS = {"frames_dropped": "framesDropped", "pauses": "pausesSent"}
_LOADS = ("offered", "accepted", "accepted_ci95")
_HOST = re.compile(r"\.host\[(\d+)\]")


def routing_label(routing: Routing | Algorithm) -> str:
    return getattr(routing, "__name__", "custom") if callable(routing) else routing_name(routing)


def _routes_of(run: RunRecords) -> dict[str, Any]:
    mapper = run.scalars_of("mapper")
    found = {
        "chosen_routing": next(
            (name.removeprefix("chose:") for name in mapper if name.startswith("chose:")), ""
        ),
        "lanes_used": int(mapper.get("lanesUsed", 0)),
    }
    return {key: value for key, value in found.items() if value}


def state_of(run: RunRecords) -> str:
    scalars = run.scalars_of("monitor")
    if not scalars.keys() >= {"state", *_COUNTS.values()}:
        raise InputError("--set: the monitor's scalars must stay recorded")
    state = STATES[int(scalars["state"])]
    if state == "drained" and scalars["delivered"] == 0:
        raise InputError(
            "no message was sent: the load is too low, or the pattern gives no host a destination"
        )
    return state


def origin_of(run: RunRecords) -> dict[str, Any]:
    """What traces a number to the simulation that gave it."""
    return {
        "run": run.attributes["configname"],  # unlike the run id, it does not depend on the folder
        "seed": int(run.attributes["seedset"]),
        "version": run.attributes["cowsimVersion"],
        "kernel": run.attributes["cowsimKernel"],
    }


def hosts_behind(run: RunRecords) -> list[int]:
    """The hosts whose messages pile up, the worst first."""
    growths = [
        (-value, int(host[1]))
        for item, value in zip(run.scalar_items, run.scalar_values, strict=True)
        if item.name == "backlogGrowth" and (host := _HOST.search(item.module))
    ]
    return [host for _, host in sorted(growths)]


def point_of(run: RunRecords) -> dict[str, Any]:
    """The monitor's scalars under the names of the JSON output."""
    state = state_of(run)
    scalars, subnet = run.scalars_of("monitor"), run.scalars_of("subnet")
    return {
        "state": state,
        "saturated": state == "saturated",
        **{key: int(scalars[name]) for key, name in _COUNTS.items()},
        **{key: scalars.get(name, math.nan) for key, name in _MEASURES.items()},
        **{f"{key}_gbps": GBPS_PER_LOAD * scalars.get(_MEASURES[key], math.nan) for key in _LOADS},
        **{key: int(subnet[name]) for key, name in _ETHERNET_COUNTS.items() if name in subnet},
        **({"dropped": int(scalars["dropped"])} if "framesDropped" in subnet else {}),
        **_routes_of(run),
        **failures_of(run),
        "warmup_ns": scalars.get("windowStart", math.nan),
        "hosts_behind": hosts_behind(run),
        **origin_of(run),
    }


def monitor_output(parameter: str, option: str, path: Path | None) -> Assignments:
    if path and path.is_dir():
        raise InputError(f"{option}: {path} is a folder")
    return {f"*.monitor.{parameter}": path}


def output_line(parameter: str, option: str, path: Path) -> str:
    return ini_lines(monitor_output(parameter, option, path))[0]


def simulate_point(
    topology: TopologySource,
    routing: Routing | Algorithm,
    options: Options,
    *,
    load: float | str | None,
    size: int | str | None,
    messages: int | None,
    pattern: str | None,
    record: Path | None,
    deliveries: Path | None,
    precision: float | str | None = None,
    flows: Path | None = None,
    out: Path | None = None,
) -> dict[str, Any]:
    """`deadlock` names the links that wait on each other, and is None if the run did not deadlock."""
    traffic = settings.traffic_assignments(size, pattern)
    if flows:
        traffic = flow_assignments(flows, {"--load": load, "--bytes": size, "--pattern": pattern})
    page = page_in(out) if out else None
    refuse_overwriting(
        [topology, routing, flows, *table_files(options)],
        [("--record", record), ("--deliveries", deliveries), ("--out", page)],
    )
    measurement = {
        **settings.message_assignments(messages),
        **settings.precision_assignments(precision),
        **monitor_output("recordFile", "--record", record),
        **monitor_output("deliveryFile", "--deliveries", deliveries),
    }
    with experiment(topology, options) as bench:
        workload = {**traffic, **settings.load_assignments(parse_load(load, bench))}
        run = replace(bench.describe(routing), workload=workload, measurement=measurement)
        campaign = bench.run("simulate", {"Point": run})
        records = read_run(campaign.files[0])
        point = point_of(records) | ({"flows": flows_of(records)} if flows else {})
        del point["run"]  # its files are gone
        deadlock = str(campaign.deadlocks[0].error) if campaign.deadlocks else None
        changes = [f"{key} = {value}" for key, value in bench.given("routing")]
        label = f"{routing_label(routing)} but {', '.join(changes)}" if changes else routing_label(routing)
        point = {"routing": label, **point, "deadlock": deadlock}
        if page:
            from cowsim.cluster.watching import watch  # it loads pandas

            watch(bench, run, records, point, page)
    return point
