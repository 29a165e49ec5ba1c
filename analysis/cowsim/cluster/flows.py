"""A table of flows as the traffic of a point, and what each flow got."""

import re
from pathlib import Path
from typing import Any

from cowsim.cluster.loads import GBPS_PER_LOAD
from cowsim.errors import InputError
from cowsim.ini.description import Assignments
from cowsim.resultfile import RunRecords

_SCALAR = re.compile(r"\.host\[(\d+)\]\.source flow(\w+)\[(\d+)\]$")


def flow_assignments(table: Path, others: dict[str, object]) -> Assignments:
    """`others` are the options that the table stands in for."""
    if given := [option for option, value in others.items() if value is not None]:
        raise InputError(
            f"give --flows or {given[0]}, not both: the table has each flow's hosts, rate and size"
        )
    if not table.is_file():
        raise InputError(f"--flows: there is no file {table}")
    return {"**.source.typename": "FlowSource", "**.source.file": table}


def flows_of(run: RunRecords) -> list[dict[str, Any]]:
    """In the order of the table."""
    found: dict[int, dict[str, float]] = {}
    for item, value in zip(run.scalar_items, run.scalar_values, strict=True):
        if scalar := _SCALAR.search(f"{item.module} {item.name}"):
            found.setdefault(int(scalar[3]), {"Source": int(scalar[1])})[scalar[2]] = value
    try:
        return [
            {
                "flow": number,
                "source": flow["Source"],
                "destination": int(flow["Destination"]),
                "offered": flow["Offered"],
                "throughput": flow["Throughput"],
                "throughput_gbps": GBPS_PER_LOAD * flow["Throughput"],
                "delivered": int(flow["Messages"]),
                "latency_ns": flow["Latency"],
                "total_latency_ns": flow["TotalLatency"],
            }
            for number, flow in sorted(found.items())
        ]
    except KeyError:
        raise InputError("--set: the flows' scalars must stay recorded") from None
