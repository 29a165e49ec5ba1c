"""A torus that every peer can run: 8 x 8 switches with a host each, at 0.05 flits/cycle/host."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from string import Template

from rich.table import Table

from bench.booksim import FLITS_PER_CYCLE, run_booksim_on
from bench.contest import Contestant, Median, length
from bench.measure import Sample, measure
from bench.models import run_embedded
from bench.tables import new_table, times
from cowsim.errors import CowsimError

SIDE = 8
FLITS = 38
OURS = "cowsim run, torus"

_CNSIM_POINT = re.compile(r"Injected:(\d+) +Arrived: +(\d+) +Timeout: +(\d+)")
_CAMINOS_RESULT = re.compile(r"\b(cycle|accepted_load):\s*([\d.e-]+)")
# One virtual channel and links of one cycle are its fastest, and its two routers are level. The bubble keeps
# dimension order free of deadlock, and needs room for two packets at the outputs too.
_CAMINOS_CASE = Template("""Configuration {
    random_seed: 1, warmup: 0, measured: $cycles, maximum_packet_size: $flits,
    topology: Torus { sides: [$side, $side], servers_per_router: 1 },
    traffic: HomogeneousTraffic { pattern: Uniform, servers: $hosts, load: $load, message_size: $flits },
    routing: DOR { order: [0, 1] },
    router: Basic {
        virtual_channels: 1, virtual_channel_policies: [EnforceFlowControl], bubble: true,
        buffer_size: 80, output_buffer_size: 80, flit_size: $flits,
        intransit_priority: false, allow_request_busy_port: false, output_prioritize_lowest_label: false,
    },
    link_classes: [LinkClass { delay: 1 }, LinkClass { delay: 1 }, LinkClass { delay: 1 }],
}
""")


def cnsim_packets_in(output: str) -> float:
    """Its warm-up, half as long as its measurement, counts in its favour."""
    point = _CNSIM_POINT.search(output)
    if not point or int(point[3]) or int(point[2]) < 0.9 * int(point[1]):
        raise CowsimError("CNSim did not carry its load:\n" + output[-500:])
    return 1.5 * int(point[2])


def _cnsim(program: Path, cycles: int, folder: Path) -> Sample:
    sections: dict[str, dict[str, object]] = {
        "Network": {
            "topology": "MultiChipTorus",
            "k_node": SIDE,
            "k_chip": 1,
            "vc_number": 2,
            "buffer_size": 80,
        },
        "Workload": {"traffic": "uniform", "packet_length": FLITS},
        "Simulation": {
            "injection_increment": FLITS_PER_CYCLE,
            "simulation_time": cycles,
            "timeout_threshold": 100_000,
            "threads": 1,
        },
        "Files": {"output_file": folder / "output.csv", "log_file": folder / "log.txt"},
    }
    with (folder / "torus.ini").open("w") as stream:
        for section, settings in sections.items():
            print(
                f"[{section}]",
                *(f"{key} = {value}" for key, value in settings.items()),
                sep="\n",
                file=stream,
            )
    # It would go on to higher loads.
    usage = measure([program, folder / "torus.ini"], until="Average latency")
    return Sample(usage, cnsim_packets_in(usage.output))


def caminos_packets_in(output: str) -> float:
    """It runs without a warm-up, so its load is that of all its cycles. It ends with status 0 on errors."""
    result = {name: float(value) for name, value in _CAMINOS_RESULT.findall(output)}
    if "cycle" not in result or result.get("accepted_load", 0) < 0.9 * FLITS_PER_CYCLE:
        raise CowsimError("CAMINOS did not carry its load:\n" + output[-500:])
    return result["accepted_load"] * result["cycle"] * SIDE**2 / FLITS


def _caminos(program: Path, cycles: int, folder: Path) -> Sample:
    case = _CAMINOS_CASE.substitute(
        cycles=cycles, flits=FLITS, side=SIDE, hosts=SIDE**2, load=FLITS_PER_CYCLE
    )
    (folder / "torus.cfg").write_text(case)
    usage = measure([program, folder / "torus.cfg"])
    return Sample(usage, caminos_packets_in(usage.output))


def torus_contestants(
    quick: bool, booksim: Path | None, cnsim: Path | None, caminos: Path | None = None
) -> dict[str, Contestant]:
    field: dict[str, Contestant] = {OURS: partial(run_embedded, "Torus", length(1_000_000, quick))}
    if cnsim:
        field["CNSim"] = partial(_cnsim, cnsim, 20_000 if quick else 2_000_000)
    if caminos:
        field["CAMINOS"] = partial(_caminos, caminos, 20_000 if quick else 200_000)
    if booksim:
        torus = {"topology": "torus", "k": SIDE, "n": 2, "routing_function": "dim_order", "num_vcs": 2}
        field["BookSim 2"] = partial(
            run_booksim_on, booksim, torus, SIDE**2, FLITS, 6_000 if quick else 90_000
        )
    return field


def torus_table(results: Mapping[str, Median]) -> Table:
    table = new_table("On a torus", "Simulator", "Messages", "CPU s", "Messages per CPU s", "Ours over it")
    for name, run in results.items():
        figures = (f"{run.messages:,.0f}", f"{run.seconds:.2f}", f"{run.rate:,.0f}")
        table.add_row(name, *figures, times(results[OURS].rate / run.rate))
    return table
