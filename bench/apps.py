"""`cowsim app`: a large GOAL schedule under LogGOPS, beside LogGOPSim, and a ring on a fat tree."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from rich import box
from rich.table import Table

from bench.contest import Contestant, Median
from bench.measure import Sample, Usage, measure
from bench.models import COWSIM
from cowsim.errors import CowsimError

OURS = "dissemination, cowsim app --loggops"
THEIRS = "dissemination, txt2bin and LogGOPSim"
RING = "ring allreduce of 1 MiB, InfiniBand"
_STEP_NS = 5542  # 2o + L + 7G, with LogGOPSim's defaults


def write_dissemination(steps: int, folder: Path) -> Path:
    """Of 2^steps ranks, laid out as Schedgen does it."""
    file, ranks = folder / "dissemination.goal", 2**steps
    with file.open("w") as stream:
        stream.write(f"num_ranks {ranks}\n")
        for rank in range(ranks):
            lines = [f"\nrank {rank} {{"]
            for step in range(steps):
                lines.append(f"l{2 * step + 1}: send 8b to {(rank + 2**step) % ranks} tag 0")
                lines += [f"l{2 * step + 1} requires l{2 * step}"] if step else []
                lines.append(f"l{2 * step + 2}: recv 8b from {(rank - 2**step) % ranks} tag 0")
            stream.write("\n".join([*lines, "}\n"]))
    return file


def _ours(steps: int, folder: Path) -> Sample:
    usage = measure([COWSIM, "app", write_dissemination(steps, folder), "--loggops", "default", "--json"])
    answer = json.loads(usage.output)
    if round(answer["seconds"] * 1e9) != steps * _STEP_NS:
        raise CowsimError(f"the dissemination took {answer['seconds']} s, and not its closed form")
    return Sample(usage, answer["p2p_messages"])


def _theirs(programs: Path, steps: int, folder: Path) -> Sample:
    binary = folder / "dissemination.bin"
    read = measure([programs / "txt2bin", "-i", write_dissemination(steps, folder), "-o", binary])
    ran = measure([programs / "LogGOPSim", "-f", binary])
    if f": {steps * _STEP_NS} " not in ran.output:
        raise CowsimError(f"LogGOPSim did not find the dissemination's closed form\n{ran.output}")
    return Sample(Usage(read.seconds + ran.seconds, max(read.megabytes, ran.megabytes), ""), steps * 2**steps)


def _ring(ranks: int, fat_tree: str, _folder: Path) -> Sample:
    ring = ("allreduce:ring:1048576", "--ranks", str(ranks), "--on", fat_tree)
    usage = measure([COWSIM, "app", *ring, "--fabric", "infiniband", "--json"])
    return Sample(usage, json.loads(usage.output)["collective_messages"])


def app_contestants(quick: bool, loggopsim: Path | None) -> dict[str, Contestant]:
    steps = 8 if quick else 16
    return {
        OURS: partial(_ours, steps),
        **({THEIRS: partial(_theirs, loggopsim, steps)} if loggopsim else {}),
        RING: partial(_ring, 16, "fattree:4") if quick else partial(_ring, 1024, "fattree:16"),
    }


def app_table(results: Mapping[str, Median]) -> Table:
    table = Table("Workload", title="Programs, reading included", title_justify="left", box=box.MARKDOWN)
    for heading in ("Messages", "CPU s", "MB", "Messages per CPU s", "x LogGOPSim"):
        table.add_column(heading, justify="right")
    for name, run in results.items():
        ratio = f"{run.rate / results[THEIRS].rate:.2f}" if THEIRS in results and name != RING else ""
        figures = (f"{run.messages:,.0f}", f"{run.seconds:.2f}", f"{run.megabytes:.0f}", f"{run.rate:,.0f}")
        table.add_row(name, *figures, ratio)
    return table
