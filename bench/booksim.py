"""BookSim 2 on the benchmark's network, at the same load on the wire."""

import re
from collections.abc import Mapping
from pathlib import Path

from bench.measure import Sample, measure
from cowsim.errors import CowsimError
from cowsim.topology import load_topology

FLITS_PER_CYCLE = 0.05
LINK_LATENCY = 8
PERIODS = 3
FINISHED = (0, 255)

_RATE = re.compile(r"^Accepted packet rate average = (\S+)", re.MULTILINE)
_CYCLES = re.compile(r"^Time taken is (\d+) cycles", re.MULTILINE)


def anynet(topology: str) -> tuple[str, int]:
    """The network file and its number of hosts. Host links get no latency, on which BookSim crashes."""
    network = load_topology(topology)
    lines = [f"router {switch}" for switch in range(len(network.switches))]
    for link in network.host_links:
        lines[link.b] += f" node {link.a}"
    for link in network.links:
        lines[link.a] += f" router {link.b} {LINK_LATENCY}"
        lines[link.b] += f" router {link.a} {LINK_LATENCY}"
    return "\n".join([*lines, ""]), len(network.hosts)


def packets_in(output: str, hosts: int) -> float:
    """All that it simulated: its warm-up and drain count in its favour, at the rate that it measured."""
    rates, cycles = _RATE.findall(output), _CYCLES.search(output)
    if not rates or not cycles:
        raise CowsimError("BookSim did not finish its run:\n" + output[-500:])
    return float(rates[-1]) * hosts * int(cycles[1])


def run_booksim(program: Path, topology: str, flits: int, cycles: int, folder: Path) -> Sample:
    network, hosts = anynet(topology)
    (folder / "network").write_text(network)
    wiring = {
        "topology": "anynet",
        "network_file": folder / "network",
        "routing_function": "min",
        "num_vcs": 1,
    }
    return run_booksim_on(program, wiring, hosts, flits, cycles, folder)


def run_booksim_on(
    program: Path, network: Mapping[str, object], hosts: int, flits: int, cycles: int, folder: Path
) -> Sample:
    settings = {
        **network,
        "vc_buf_size": 80,
        "routing_delay": 24,
        "traffic": "uniform",
        "packet_size": flits,
        "injection_rate": FLITS_PER_CYCLE,
        "injection_rate_uses_flits": 1,
        "sim_type": "latency",
        "latency_thres": "1000000.0",
        "warmup_periods": 1,
        "max_samples": PERIODS,
        "sample_period": cycles // PERIODS,
    }
    (folder / "config").write_text("".join(f"{key} = {value};\n" for key, value in settings.items()))
    usage = measure([program, folder / "config"], FINISHED)
    return Sample(usage, packets_in(usage.output, hosts))
