"""Replaying a trace."""

from dataclasses import replace
from pathlib import Path

from cowsim.cluster.experiment import experiment
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.routing import Algorithm
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource


def replay_trace(
    topology: TopologySource, trace: Path, routing: Routing | Algorithm, options: Options
) -> str:
    """CSV `packet,injected,delivered`, in cycles. Cyclic routes are run, and a deadlock is raised."""
    if not trace.is_file():
        raise InputError("a trace must be a regular file" if trace.exists() else "no such file", trace)
    with experiment(topology, {**options, "allow_deadlock": True}) as bench:
        bench.reserve("deliveryFile", "file", "monitor.typename", "source.typename")
        deliveries = bench.folder / "deliveries.csv"
        run = replace(
            bench.describe(routing),
            workload={"**.source.typename": "TraceSource", "**.source.file": trace},
            measurement={"*.monitor.typename": "DrainMonitor", "*.monitor.deliveryFile": deliveries},
        )
        campaign = bench.run("replay", {"Replay": run})
        if campaign.deadlocks:
            raise campaign.deadlocks[0].error
        return deliveries.read_text(encoding="utf-8")
