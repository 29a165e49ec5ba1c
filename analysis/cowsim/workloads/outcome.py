"""What a case of `cowsim app` found, read from the files of its runs."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cowsim.errors import CowsimError, InputError
from cowsim.resultfile import RunRecords
from cowsim.topology import Topology
from cowsim.workloads.loading import Workload

Row = dict[str, Any]
PATH_PARTS = {
    "computing": "pathComputing",
    "host_overhead": "pathOverhead",
    "wire": "pathWire",
    "contention": "pathContention",
}
BUSIEST_SHOWN = 10
_COUNTS = {
    "ranks": "ranks",
    "p2p_messages": "p2pMessages",
    "p2p_bytes": "p2pBytes",
    "collective_messages": "collectiveMessages",
    "collective_bytes": "collectiveBytes",
    "unreceived_messages": "unreceivedMessages",
}
_REFUSED = re.compile(r"\.(collective|algorithms):? is refused: (.*)", re.DOTALL)
_NODE = re.compile(r"\.(switch|host)\[(\d+)\]")


@dataclass(frozen=True)
class JobFiles:
    ranks: Path
    timeline: Path | None

    @classmethod
    def of(cls, folder: Path, name: str, with_timeline: bool) -> "JobFiles":
        return cls(folder / f"{name}-ranks.csv", folder / f"{name}.json" if with_timeline else None)

    def assignments(self, job: str) -> dict[str, Path | None]:
        return {f"{job}.rankFile": self.ranks, f"{job}.timelineFile": self.timeline}


@dataclass
class JobOutcome:
    summary: Row
    rank_seconds: list[float]
    rank_hosts: list[int] | None
    timeline: Path | None


@dataclass
class Case:
    """One network, host, routing and placement, with all the jobs."""

    setting: Row
    jobs: list[JobOutcome]
    links: list[Row] = field(default_factory=list)  # busiest first

    def as_json(self) -> Row:
        summaries = [job.summary for job in self.jobs]
        slowest = max(summaries, key=lambda summary: summary["seconds"])
        slowdowns = [summary["slowdown"] for summary in summaries if summary["slowdown"] is not None]
        hosts = [host for job in self.jobs for host in job.rank_hosts or ()]
        return {
            **self.setting,
            "seconds": slowest["seconds"],
            **{key: sum(summary[key] for summary in summaries) for key in _COUNTS},
            "critical_path": slowest["critical_path"],
            "slowdown": max(slowdowns, default=None),
            "jobs": summaries,
            "busiest_links": self.links[:BUSIEST_SHOWN],
            "rank_seconds": [seconds for job in self.jobs for seconds in job.rank_seconds],
            "rank_hosts": hosts or None,
        }


def job_scalars(run: RunRecords, module: str) -> dict[str, float]:
    scalars = run.scalars_of(module)
    if "time" not in scalars:
        raise CowsimError(
            "the run ended before the ranks did: it reached a time limit, or a message was lost"
        )
    return scalars


def job_outcome(
    workload: Workload, scalars: dict[str, float], files: JobFiles, alone: float | None
) -> JobOutcome:
    cells = files.ranks.read_text(encoding="utf-8").replace("\n", ",").split(",")[3:-1]
    summary = {
        "workload": workload.name,
        "seconds": scalars["time"],
        **{key: int(scalars[name]) for key, name in _COUNTS.items()},
        "critical_path": {key: scalars[name] for key, name in PATH_PARTS.items()},
        "alone_seconds": alone,
        "slowdown": None if alone is None else scalars["time"] / alone if alone else 1.0,
        "unmodelled_calls": dict(workload.facts.unmodelled),
        "approximated_calls": dict(workload.facts.approximated),
    }
    hosts = list(map(int, cells[2::3])) if cells[2] else None
    return JobOutcome(summary, [int(cell) / 1e12 for cell in cells[1::3]], hosts, files.timeline)


def read_links(file: Path, topology: Topology) -> list[Row]:
    def named(module: str) -> str:
        if not (found := _NODE.search(module)):
            return module
        name = (topology.switches if found[1] == "switch" else topology.hosts)[int(found[2])].name
        own = "" if re.fullmatch(rf"([a-z]*\W?{found[2]}\]?)?", name) else f" ({name})"
        return f"{found[1]} {found[2]}{own}"

    with file.open(encoding="utf-8") as stream:
        links = [
            {
                "from": named(row["from"]),
                "port": int(row["port"]),
                "to": named(row["to"]),
                "busy": float(row["busy"]),
                "stopped": float(row["stopped"]),
            }
            for row in csv.DictReader(stream)
        ]
    return sorted(links, key=lambda link: -float(str(link["busy"])))


@contextmanager
def naming_options(workloads: Sequence[Workload]) -> Iterator[None]:
    """Only the models know the algorithms, so it is they that refuse an unknown one."""
    try:
        yield
    except InputError as error:
        if not (refused := _REFUSED.search(str(error))):
            raise
        named = ", ".join(each.name for each in workloads if each.form == "collective")
        raise InputError(f"{'--algorithm' if refused[1] == 'algorithms' else named}: {refused[2]}") from None
