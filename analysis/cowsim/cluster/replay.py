"""Replaying a trace."""

from pathlib import Path

from cowsim.cluster.experiment import experiment
from cowsim.cluster.point import output_line
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ned.quoting import ned_string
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
        lines = [
            *bench.routing_lines(routing),
            '*.monitor.typename = "DrainMonitor"',
            '**.source.typename = "TraceSource"',
            f"**.source.file = {ned_string(str(trace.absolute()))}",
            output_line("deliveryFile", "--deliveries", deliveries),
        ]
        campaign = bench.run("replay", {"Replay": lines})
        if campaign.deadlocks:
            raise campaign.deadlocks[0].error
        return deliveries.read_text(encoding="utf-8")
