"""`cowsim simulate`: one routing at one load."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput, TopologyArgument
from cowsim.cli.output import print_json, print_table
from cowsim.cluster.point import simulate_point
from cowsim.cluster.settings import Options
from cowsim.errors import DeadlockError
from cowsim.pages import page_in

_LOAD = "flits/ns/host"
# Label, key, key of the interval, unit.
_ROWS = (
    ("offered", "offered", "", _LOAD),
    ("", "offered_gbps", "", "Gb/s a host"),
    ("accepted", "accepted", "accepted_ci95", _LOAD),
    ("", "accepted_gbps", "accepted_ci95_gbps", "Gb/s a host"),
    ("delivered", "delivered", "", "messages"),
    ("undelivered", "undelivered", "", "messages"),
    ("network latency", "latency_ns", "latency_ci95_ns", "ns"),
    ("  median", "latency_p50_ns", "", "ns"),
    ("  95th percentile", "latency_p95_ns", "", "ns"),
    ("  99th percentile", "latency_p99_ns", "", "ns"),
    ("total latency", "total_latency_ns", "total_latency_ci95_ns", "ns"),
    ("  source queue", "source_queue_ns", "", "ns"),
    ("  wire and switches", "wire_ns", "", "ns"),
    ("  blocking", "blocking_ns", "", "ns"),
    ("  ITBs", "itb_ns", "", "ns"),
    ("ITBs used", "itbs_per_message", "", "per message"),
    ("fullest ITB pool", "pool_peak_bytes", "", "bytes"),
    ("dropped", "frames_dropped", "", "frames, warm-up included"),
    ("dropped", "dropped", "", "messages, warm-up included"),
    ("lanes used", "lanes_used", "", ""),
    ("PAUSEs", "pauses", "", "sent, warm-up included"),
)
_REMARKS = {
    "saturated": "The queues grow, so only the accepted throughput is independent of the run's length.",
    "too short": "The run cannot tell whether this point is steady, and its intervals may be wrong;\n"
    "give more --messages, or --precision 5%.",
}
_OF_DROPS = (
    "Full buffers lose messages. The latencies are of those that arrived, and leave the lost ones out."
)
_FLOW_COLUMNS = {
    "flow": "flow",
    "source": "from",
    "destination": "to",
    "offered": "offered (flits/ns)",
    "throughput": "throughput (flits/ns)",
    "throughput_gbps": "(Gb/s)",
    "latency_ns": "latency (ns)",
    "total_latency_ns": "total (ns)",
}
_MOST_HOSTS_NAMED = 10


def _print_point(point: dict[str, Any]) -> None:
    chosen = f" ({point['chosen_routing']})" if "chosen_routing" in point else ""
    print(f"{point['routing']}{chosen} on {point['hosts']} hosts, seed {point['seed']}: {point['state']}")
    rows = (
        (label, point[key], point.get(interval, ""), unit)
        for label, key, interval, unit in _ROWS
        if key in point
    )
    print_table(["", "value", "+/- (95%)", "unit"], rows)
    for failure in point.get("failures", ()):
        later = failure["rerouted_ns"]
        routes = "the run ended before new routes" if later is None else f"new routes at {later:,.0f} ns"
        print(f"{failure['link']} failed at {failure['time_ns']:,.0f} ns; {routes}.")
    if point.get("frames_dropped"):
        print(_OF_DROPS)
    if point["state"] in _REMARKS and not (point["state"] == "saturated" and point.get("frames_dropped")):
        print(_REMARKS[point["state"]])
    if behind := point["hosts_behind"]:
        named = ", ".join(map(str, behind[:_MOST_HOSTS_NAMED])) + ", ..." * (len(behind) > _MOST_HOSTS_NAMED)
        print(f"Hosts that fall behind ({len(behind)} of {point['hosts']}, the worst first): {named}")
    if "flows" in point:
        print()
        print_table(
            list(_FLOW_COLUMNS.values()), ([flow[key] for key in _FLOW_COLUMNS] for flow in point["flows"])
        )


@shared.with_shared_options
def command(
    topology: TopologyArgument,
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    load: Annotated[
        str | None, typer.Option(help="Offered payload of a host: flits/ns, 80Gbps, or 40% of its link.")
    ] = None,
    size: shared.Bytes = None,
    messages: shared.Messages = None,
    precision: shared.Precision = None,
    pattern: shared.Pattern = None,
    flows: Annotated[
        Path | None, typer.Option(help="Send the flows of this CSV file: source,destination,rate,size.")
    ] = None,
    record: Annotated[Path | None, typer.Option(help="Write the messages as a trace, for replay.")] = None,
    deliveries: Annotated[
        Path | None, typer.Option(help="Write each packet's cycles, as replay does.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write report.html: the links and flows over time.")
    ] = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Measure latency and throughput of one routing at one load."""
    point = simulate_point(
        topology,
        shared.one_routing(routing, routes, options),
        options,
        load=load,
        size=size,
        messages=messages,
        pattern=pattern,
        record=record,
        deliveries=deliveries,
        out=out,
        precision=precision,
        flows=flows,
    )
    (print_json if as_json else _print_point)(point)
    if out:
        print(f"The report is {page_in(out)}", file=sys.stderr)
    if point["deadlock"]:
        raise DeadlockError(point["deadlock"])
