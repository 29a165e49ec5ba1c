"""InfiniBand beside htsim's RoCE model: the same flows on a fat tree of 128 hosts."""

import random
import re
from collections.abc import Mapping
from contextlib import chdir
from functools import partial
from pathlib import Path

from rich.table import Table

from bench.contest import Contestant, Median
from bench.measure import Sample, measure
from bench.models import COWSIM
from bench.tables import new_table, times
from cowsim.errors import CowsimError

HALF_RADIX = 4
PODS = 2 * HALF_RADIX
HOSTS = PODS * HALF_RADIX**2
PAYLOAD = 4096
CABLE_PS, SWITCH_PS = 49_200, 100_000

_FINISHED = re.compile(r"^Flow .* finished at \S+ total bytes (\d+)", re.MULTILINE)


def flows() -> list[tuple[int, int]]:
    """A random permutation in which no host sends to itself."""
    order = random.Random(1).sample(range(HOSTS), HOSTS)
    return sorted(zip(order, [*order[1:], order[0]], strict=True))


def fat_tree() -> str:
    """As anynet, numbered like htsim's: the edge switches, then those of the pods, then the core."""
    edges = PODS * HALF_RADIX
    lines = []
    for edge in range(edges):
        pod, place = divmod(edge, HALF_RADIX)
        hosts = (f" node {edge * HALF_RADIX + n}" for n in range(HALF_RADIX))
        above = (f" router {edges + pod * HALF_RADIX + n}" for n in range(HALF_RADIX))
        cores = (f" router {2 * edges + place * HALF_RADIX + n}" for n in range(HALF_RADIX))
        lines += [f"router {edge}{''.join([*hosts, *above])}", f"router {edges + edge}{''.join(cores)}"]
    return "\n".join([*lines, ""])


def run_infiniband(packets: int, folder: Path) -> Sample:
    """Each host sends this many packets."""
    (folder / "tree.anynet").write_text(fat_tree())
    rows = (f"0,{source},{destination},{packets * PAYLOAD}\n" for source, destination in flows())
    (folder / "flows.csv").write_text("".join(["cycle,source,destination,bytes\n", *rows]))
    options = f"--fabric infiniband --mtu {PAYLOAD} --cable-cycles {CABLE_PS} --routing-cycles {SWITCH_PS}"
    usage = measure([COWSIM, "replay", folder / "tree.anynet", folder / "flows.csv", *options.split()])
    return Sample(usage, packets * (usage.output.count("\n") - 1))


def packets_in(output: str) -> float:
    """Those of the data; its acknowledgements and pause frames do not count, nor do our credits."""
    sizes = _FINISHED.findall(output)
    if len(sizes) != HOSTS:
        raise CowsimError(f"htsim finished {len(sizes)} of {HOSTS} flows:\n{output[-500:]}")
    return sum(map(int, sizes)) / PAYLOAD


def run_htsim(program: Path, packets: int, folder: Path) -> Sample:
    rows = (
        f"{source}->{destination} id {source + 1} start 0 size {packets * PAYLOAD}\n"
        for source, destination in flows()
    )
    (folder / "flows.cm").write_text("".join([f"Nodes {HOSTS}\nConnections {HOSTS}\n", *rows]))
    options = (
        f"-nodes {HOSTS} -tm flows.cm -strat ecmp_host -paths 1 -mtu {PAYLOAD} -linkspeed 100000 -q 200 "
        f"-hop_latency {CABLE_PS / 1e6} -switch_latency {SWITCH_PS / 1e6} -end {10 * packets + 1000}"
    )
    with chdir(folder):  # it writes its logs where it runs
        usage = measure([program, *options.split()])
    return Sample(usage, packets_in(usage.output))


def packet_contestants(quick: bool, htsim: Path | None) -> dict[str, Contestant]:
    packets = 10 if quick else 4000
    peer = {"htsim": partial(run_htsim, htsim, packets)} if htsim else {}
    return {"cowsim replay": partial(run_infiniband, packets), **peer}


def packet_table(results: Mapping[str, Median]) -> Table:
    peer = results.get("htsim")
    headings = ("Packets", "CPU s", "Packets per CPU s", *(["x htsim"] if peer else []))
    table = new_table("InfiniBand on a fat tree of 128 hosts", "Simulator", *headings)
    for name, run in results.items():
        ratio = [times(run.rate / peer.rate)] if peer else []
        table.add_row(name, f"{run.messages:,.0f}", f"{run.seconds:.2f}", f"{run.rate:,.0f}", *ratio)
    return table
