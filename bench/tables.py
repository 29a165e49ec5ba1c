"""The tables of speed and scaling."""

from collections.abc import Mapping

from rich import box
from rich.table import Table

from bench.contest import Median

SIMULATORS = {"": "cowsim run", "omnetpp ": "under OMNeT++", "oracle ": "oracle", "booksim ": "BookSim 2"}
PAYLOADS = {"short": 32, "long": 512}
SCALING = (
    ("large network", "large", "short"),
    ("1/100 of the load", "idle", "short"),
    ("10 x the messages", "short x10", "short"),
    ("10 x, in overload", "overload x10", "overload"),
)


def new_table(title: str, first: str, *numbers: str) -> Table:
    table = Table(first, title=title, title_justify="left", box=box.MARKDOWN)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"


def speed_table(results: Mapping[str, Median]) -> Table:
    peers = {f"x {SIMULATORS[peer]}": peer for peer in ("oracle ", "booksim ") if f"{peer}short" in results}
    headings = ("Bytes", "Messages", "CPU s", "Messages per CPU s", *peers)
    table = new_table("Speed of whole processes", "Simulator", *headings)
    for case, payload in PAYLOADS.items():
        for prefix, label in SIMULATORS.items():
            if run := results.get(prefix + case):
                ratios = [times(run.rate / results[peer + case].rate) for peer in peers.values()]
                figures = (f"{run.messages:,.0f}", f"{run.seconds:.2f}", f"{run.rate:,.0f}")
                table.add_row(label, str(payload), *figures, *ratios)
    return table


def scaling_table(results: Mapping[str, Median]) -> Table:
    headings = ("CPU s", "MB", "x time", "x memory", "x time per message-hop", "x that in the event loop")
    table = new_table("Scaling, against the plain case", "Change", *headings)
    for label, changed, plain in SCALING:
        run, base = results[changed], results[plain]
        hops = run.messages * run.visits_per_message / (base.messages * base.visits_per_message)
        ratios = (
            run.seconds / base.seconds,
            run.megabytes / base.megabytes,
            run.seconds / base.seconds / hops,
            run.loop_seconds / base.loop_seconds / hops,
        )
        table.add_row(label, f"{run.seconds:.2f}", f"{run.megabytes:.0f}", *map(times, ratios))
    return table
