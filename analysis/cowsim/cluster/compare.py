"""Routings side by side on one network: saturation, low-load latency, bounds and latency curves."""

import math
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cowsim.cluster import settings
from cowsim.cluster.experiment import Experiment, experiment, read_run
from cowsim.cluster.point import point_of, routing_label
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.resultfile import RunRecords
from cowsim.routing import Algorithm
from cowsim.routing.bound import concurrent_flow
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource
from cowsim.topology import Topology

BASELINE = "UD"
LOW_LOAD_SHARE = 0.2  # of the baseline's saturation
CURVE_SHARES = (0.1, 0.3, 0.5, 0.65, 0.8, 0.9, 0.95, 1.0, 1.1)  # of a routing's own saturation
DEFAULT_SEEDS = 5
MOST_SEEDS = 1000

Row = dict[str, Any]
Routings = Sequence[Routing | Algorithm] | Mapping[str, Routing | Algorithm]


@dataclass(frozen=True)
class Plan:
    size: int | str | None = None
    pattern: str | None = None
    messages: int | None = None
    seeds: int = DEFAULT_SEEDS
    curves: bool = False
    workers: int | None = None
    scheduler: str | None = None
    progress: bool = False


@dataclass(frozen=True)
class Findings:
    network: Topology
    summary: list[Row]  # a row a routing
    curves: list[Row]  # a row a routing and load
    links: list[Row]  # a row a routing and link between switches: its use at saturation
    deadlocks: list[str]


def labelled_routings(routings: Routings) -> dict[str, Routing | Algorithm]:
    if isinstance(routings, Mapping):
        labelled = dict(routings)
    else:
        labelled = {}
        for routing in routings:
            try:
                label = routing_label(routing)
            except InputError as error:
                raise InputError(f"--routing: {error}") from None
            if callable(routing) and labelled.get(label, routing) is not routing:
                raise InputError(f"two routings are called {label}; give a dict of names and routings")
            labelled[label] = routing
    if not labelled:
        raise InputError("--routing: name at least one routing")
    return labelled


def saturation_interval(found: Sequence[float], above: Sequence[float]) -> float:
    """Half-width at 95%: Student's t over the seed sets, plus the gap that the searches left open."""
    from scipy.special import stdtrit

    spread = stdtrit(len(found) - 1, 0.975) * statistics.stdev(found) / math.sqrt(len(found))
    gaps = [high - low for low, high in zip(found, above, strict=True) if math.isfinite(high)]
    return float(spread + (statistics.fmean(gaps) if gaps else 0))


def _link_rows(label: str, network: Topology, run: RunRecords) -> list[Row]:
    use = {}
    for item, value in zip(run.scalar_items, run.scalar_values, strict=True):
        if port := re.search(r"\.switch\[(\d+)\]\.crossbar linkUse\[(\d+)\]$", f"{item.module} {item.name}"):
            use[int(port[1]), int(port[2])] = value
    return [
        {
            "routing": label,
            "switch_a": link.a,
            "port_a": link.a_port,
            "switch_b": link.b,
            "port_b": link.b_port,
            "use_a_to_b": use.get((link.a, link.a_port or 0), 0.0),
            "use_b_to_a": use.get((link.b, link.b_port or 0), 0.0),
        }
        for link in network.links
    ]


class _Comparison:
    def __init__(self, bench: Experiment, routings: Routings, plan: Plan) -> None:
        self.bench = bench
        self.plan = plan
        self.tables = {
            label: bench.table_of(routing) for label, routing in labelled_routings(routings).items()
        }
        count = settings.whole_number("--seeds", plan.seeds, 2, MOST_SEEDS)
        self.seeds = [(bench.seed + index) % (settings.LARGEST_SEED + 1) for index in range(count)]
        self.traffic = [
            *settings.traffic_lines(plan.size, plan.pattern),
            *settings.message_lines(plan.messages),
        ]
        self.deadlocks: list[str] = []

    def run(self, name: str, cases: Sequence[tuple[Routing, Sequence[str]]]) -> list[RunRecords]:
        """A run for each routing with its lines."""
        configs = {}
        for index, (routing, lines) in enumerate(cases):
            title = re.sub(r"\W", "_", Path(routing_label(routing)).name, flags=re.ASCII)
            configs[f"{name.title()}{index}_{title}"] = [
                *self.bench.routing_lines(routing),
                *self.traffic,
                *lines,
            ]
        campaign = self.bench.run(name, configs, self.plan.workers, self.plan.scheduler, self.plan.progress)
        self.deadlocks += [f"{fault.job.config}: {fault.error}" for fault in campaign.deadlocks]
        return [read_run(file) for file in campaign.files]

    def search(self) -> tuple[dict[str, list[RunRecords]], list[RunRecords]]:
        """The searches of each routing, and the baseline's. Those that are equal are simulated once."""
        lines = ['*.monitor.typename = "SaturationSearch"', "**.crossbar.recordPorts = true"]
        routings = [*self.tables.values(), BASELINE]
        runs = self.run(
            "search", [(r, [*lines, f"seed-set = {seed}"]) for r in routings for seed in self.seeds]
        )
        *own, baseline = (runs[at : at + len(self.seeds)] for at in range(0, len(runs), len(self.seeds)))
        return dict(zip(self.tables, own, strict=True)), baseline

    def points(self, name: str, loads: Sequence[tuple[str, float]]) -> list[Row]:
        runs = self.run(name, [(self.tables[label], settings.load_lines(load)) for label, load in loads])
        return [
            {"routing": label, "load": load, **point_of(run), "run": run.id}
            for (label, load), run in zip(loads, runs, strict=True)
        ]

    def bounds(self) -> tuple[dict[str, float], float]:
        """The bound of each routing's routes, as a mean over the seed sets that draw them, and the LP's."""
        patterns = [
            line for line in (*self.bench.user_lines, *self.traffic) if re.match(r"\S*pattern ", line)
        ]
        if patterns and not patterns[0].endswith('"uniform"'):
            return dict.fromkeys(self.tables, math.nan), math.nan
        of_routes = {}
        for label, table in self.tables.items():
            surveys = [self.bench.survey(table, self.plan.size, seed) for seed in self.seeds]
            of_routes[label] = statistics.fmean(survey.throughput_bound for survey in surveys)
        return of_routes, concurrent_flow(surveys[0]) or math.nan

    def findings(self) -> Findings:
        searches, baseline = self.search()
        low_load = LOW_LOAD_SHARE * statistics.fmean(_monitored(baseline, "saturation"))
        if not low_load > 0:
            raise InputError(f"{BASELINE} accepts no load on this network, so there is nothing to compare")
        low_points = self.points("low", [(label, low_load) for label in self.tables])
        route_bounds, lp_bound = self.bounds()
        summary = []
        for (label, runs), low in zip(searches.items(), low_points, strict=True):
            found = _monitored(runs, "saturation")
            root = int(runs[0].scalars_of("mapper").get("root", -1))
            summary.append(
                {
                    "routing": label,
                    "saturation": statistics.fmean(found),
                    "saturation_ci95": saturation_interval(found, _monitored(runs, "saturationAbove")),
                    "route_bound": route_bounds[label],
                    "lp_bound": lp_bound,
                    "low_load": low_load,
                    "low_load_latency_ns": low["latency_ns"],
                    "low_load_latency_ci95_ns": low["latency_ci95_ns"],
                    "low_load_state": low["state"],
                    "low_load_undelivered": low["undelivered"],
                    "deadlocked": any(point_of(run)["state"] == "deadlocked" for run in runs),
                    "root": root if root >= 0 else None,
                    "seed": self.seeds[0],
                    "seeds": len(self.seeds),
                    "version": low["version"],
                }
            )
        loads = [
            (row["routing"], float(f"{share * row['saturation']:.4g}"))
            for row in summary
            for share in CURVE_SHARES
            if row["saturation"] > 0
        ]
        curves = self.points("curve", loads) if self.plan.curves else []
        network = self.bench.network
        links = [row for label, runs in searches.items() for row in _link_rows(label, network, runs[0])]
        return Findings(network, summary, curves, links, self.deadlocks)


def _monitored(runs: Sequence[RunRecords], scalar: str) -> list[float]:
    return [run.scalars_of("monitor")[scalar] for run in runs]


def compare_routings(
    topology: TopologySource, routings: Routings, plan: Plan, options: Options, out: Path | None
) -> Findings:
    """With `out`, the runs are kept there, with tables and figures, and a second call reuses them."""
    with experiment(topology, options, out / "runs" if out else None) as bench:
        findings = _Comparison(bench, routings, plan).findings()
    if out:
        from cowsim.cluster.figures import write_findings

        write_findings(findings, out)
    return findings
