"""A study's runs as points: a row for each, with what the monitor measured."""

from collections.abc import Sequence

import pandas as pd

from cowsim import paths
from cowsim.campaign import Job
from cowsim.report import Block, DataFile, Text
from cowsim.results import Results
from cowsim.studies import Request

STATES = dict(enumerate(("steady", "saturated", "deadlocked", "too short", "drained")))
NETWORK = ["traffic", "switches", "topology"]
LOW_LOAD_SHARE = 0.2
LATENCY_PARTS = {
    "wireTime": "Wire and switches",
    "itbTime": "ITBs",
    "blockingTime": "Blocking",
    "sourceQueueTime": "Source queue",
}

_TRACE = ["config", "number", "run", "seedset", "version", "kernel"]
_EXPORTED = {
    "state": "state",
    "delivered": "delivered",
    "undelivered": "undelivered",
    "saturation": "saturation_flits_ns_host",
    "saturationAbove": "saturation_above_flits_ns_host",
    "offered": "offered_flits_ns_host",
    "accepted": "accepted_flits_ns_host",
    "acceptedCi95": "accepted_ci95_flits_ns_host",
    "latency": "latency_ns",
    "latencyCi95": "latency_ci95_ns",
    "latencyP50": "latency_p50_ns",
    "latencyP95": "latency_p95_ns",
    "latencyP99": "latency_p99_ns",
    "totalLatency": "total_latency_ns",
    "totalLatencyCi95": "total_latency_ci95_ns",
    "sourceQueueTime": "source_queue_ns",
    "wireTime": "wire_ns",
    "blockingTime": "blocking_ns",
    "itbTime": "itb_ns",
    "itbsPerMessage": "itbs_per_message",
    "poolPeak": "pool_peak_bytes",
    "itbOverflows": "itb_overflows",
    "peakSeriesLatency": "peak_latency_ns",
    "fingerprint": "fingerprint",
}


def job(study: str, config: str, request: Request) -> Job:
    return Job(paths.SIMULATIONS / study / "omnetpp.ini", f"{config}Quick" if request.quick else config)


def monitor_points(results: Results) -> pd.DataFrame:
    """Scalars that a run lacks are NaN. A study without the variable `bytes` has bimodal traffic."""
    points = results.wide("monitor")
    points = points.reindex(columns=list(dict.fromkeys([*points.columns, *_EXPORTED])))
    points["state"] = points["state"].map(STATES)
    points["traffic"] = points["bytes"].map("{:.0f}".format) if "bytes" in points else "bimodal"
    return points


def by_routing(
    points: pd.DataFrame, measure: str, routings: Sequence[str], keys: Sequence[str] = tuple(NETWORK)
) -> pd.DataFrame:
    """A row for each network and a column for each routing, so that ratios pair like with like."""
    usable = points[points["state"] != "deadlocked"]
    return usable.pivot(index=list(keys), columns="routing", values=measure).reindex(columns=list(routings))


def factors(values: pd.DataFrame) -> pd.DataFrame:
    return values.div(values["UD"], axis=0)


def increases(values: pd.DataFrame) -> pd.DataFrame:
    """In percent of UD's value."""
    return 100 * (factors(values) - 1)


def traffic_words(traffic: str) -> str:
    return traffic if traffic == "bimodal" else f"{traffic} bytes"


def state_census(points: pd.DataFrame) -> Block:
    counts = ", ".join(f"{count} {state}" for state, count in points["state"].value_counts().items())
    return Text(f"States of the {len(points)} points: {counts}.")


def points_file(study: str, points: pd.DataFrame, results: Results) -> Block:
    variables = [name for name in results.itervars if name not in ("routing", "bytes", *NETWORK)]
    frame = points[[*_TRACE, *NETWORK, "routing", *_EXPORTED]].rename(columns=_EXPORTED)
    frame.insert(0, "study", study)
    settings = points[variables].to_dict("index")
    frame["other_variables"] = [
        " ".join(f"{name}={value}" for name, value in settings[row].items() if pd.notna(value))
        for row in points.index
    ]
    return DataFile("points.csv", frame.convert_dtypes())
