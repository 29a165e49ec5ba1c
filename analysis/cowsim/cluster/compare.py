"""Routings side by side on one network: saturation, low-load latency, bounds and latency curves."""

import math
import re
import statistics
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cowsim.campaign.processes import LocalPool, available_cores
from cowsim.cluster import settings
from cowsim.cluster.experiment import Experiment, experiment, read_run
from cowsim.cluster.findings import (
    FILES,
    Findings,
    Row,
    bottleneck,
    carries_more,
    link_rows,
    saturation_interval,
    search_row,
)
from cowsim.cluster.loads import GBPS_PER_LOAD
from cowsim.cluster.point import point_of, routing_label
from cowsim.cluster.searching import with_trials_made
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import table_files, tables_as_routings
from cowsim.errors import InputError, optional_extra
from cowsim.heartbeat import doing
from cowsim.ini.description import RunDescription
from cowsim.ini.writing import ini_lines
from cowsim.outputs import refuse_overwriting
from cowsim.resultfile import RunRecords
from cowsim.routing import Algorithm, RouteAnalysis
from cowsim.routing.bound import concurrent_flow
from cowsim.routing.names import ADAPTIVE, Routing
from cowsim.routing.survey import TopologySource, survey_routes

BASELINE = "UD"
LOW_LOAD_SHARE = 0.2  # of the baseline's saturation
CURVE_SHARES = (0.1, 0.3, 0.5, 0.65, 0.8, 0.9, 0.95, 1.0, 1.1)  # of a routing's own saturation
DEFAULT_SEEDS = 5
MOST_SEEDS = 1000

_EVENLY_SPREAD = {"uniform", "bursty", "all-to-all"}
_ROUTE_KEYS = ("chosen_routing", "lanes_used")
_LOW_LOAD_KEYS = ("latency_ns", "latency_ci95_ns", "state", "undelivered", "run")

Routings = Sequence[Routing | Algorithm] | Mapping[str, Routing | Algorithm]


@dataclass(frozen=True)
class ComparisonPlan:
    size: int | str | None = None
    pattern: str | None = None
    messages: int | None = None
    seeds: int = DEFAULT_SEEDS
    curves: bool = False
    workers: int | None = None
    scheduler: str | None = None
    progress: bool = False
    precision: float | str | None = None  # of the points; a search runs its `messages`


Plan = ComparisonPlan  # its released name


def labelled_routings(routings: Routings) -> dict[str, Routing | Algorithm]:
    if isinstance(routings, Mapping):
        labelled = {str(label): routing for label, routing in routings.items()}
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


def _mean_saturation(searches: Sequence[RunRecords]) -> float:
    return statistics.fmean(search_row("", run)["saturation"] for run in searches)


class _Comparison:
    def __init__(self, bench: Experiment, routings: Routings, plan: ComparisonPlan) -> None:
        bench.reserve("routing", "load", "seed-set", "monitor.typename", "verdicts")
        if bench.options.get("fail") or any(value != '""' for _, value in bench.given("events")):
            option = "--fail" if bench.options.get("fail") else "--set events"
            raise InputError(f"{option}: a search needs a network that stays the same; use --failed-links")
        self.bench = bench
        self.plan = plan
        self.tables = {
            label: bench.table_of(routing) for label, routing in labelled_routings(routings).items()
        }
        count = settings.whole_number("--seeds", plan.seeds, 2, MOST_SEEDS)
        self.seeds = [(bench.seed + index) % (settings.LARGEST_SEED + 1) for index in range(count)]
        self.traffic = settings.traffic_assignments(plan.size, plan.pattern)
        self.length = settings.message_assignments(plan.messages)
        self.point_length = {**self.length, **settings.precision_assignments(plan.precision)}
        self.deadlocks: list[str] = []

    def describe(self, routing: Routing, load: float | None = None) -> RunDescription:
        workload = {**settings.load_assignments(load), **self.traffic}
        return replace(self.bench.describe(routing), workload=workload, measurement=self.point_length)

    def run(self, name: str, **groups: Sequence[tuple[Routing, RunDescription]]) -> list[RunRecords]:
        """All groups side by side. Each run is named after its group and its routing."""
        configs = {}
        for group, cases in groups.items():
            for index, (routing, run) in enumerate(cases):
                title = re.sub(r"\W", "_", Path(routing_label(routing)).name, flags=re.ASCII)
                configs[f"{group.title()}{index}_{title}"] = run
        campaign = self.bench.run(name, configs, self.plan.workers, self.plan.scheduler, self.plan.progress)
        self.deadlocks += [f"{fault.job.config}: {fault.error}" for fault in campaign.deadlocks]
        return [read_run(file) for file in campaign.files]

    def search(self) -> tuple[dict[str, list[RunRecords]], list[list[RunRecords]]]:
        """The searches of each routing, and those that may set the low load. Equal ones run once."""
        search = {
            "*.monitor.typename": "SaturationSearch",
            self.bench.fabric.port_recording: True,
            **self.length,
        }
        cases = [
            (routing, replace(self.describe(routing), measurement=search, seed=seed))
            for routing in (*self.tables.values(), *filter(None, [self.bench.fabric.baseline]))
            for seed in self.seeds
        ]
        routings, whole = zip(*cases, strict=True)
        rest = with_trials_made(self.bench, whole, self.plan.workers, self.plan.scheduler)
        runs = self.run("search", search=list(zip(routings, rest, strict=True)))
        groups = [runs[at : at + len(self.seeds)] for at in range(0, len(runs), len(self.seeds))]
        baselines = groups[len(self.tables) :] or groups
        return dict(zip(self.tables, groups, strict=False)), baselines

    def points(self, low_load: float, saturations: Mapping[str, float]) -> tuple[list[Row], list[Row]]:
        """Each routing's point at the low load, and the points of the curves."""
        low = [(label, low_load) for label in self.tables]
        curve = [
            (label, float(f"{share * saturation:.4g}"))
            for label, saturation in saturations.items()
            for share in CURVE_SHARES
            if self.plan.curves and saturation > 0
        ]
        cases = [(self.tables[label], self.describe(self.tables[label], load)) for label, load in low + curve]
        runs = self.run("points", low=cases[: len(low)], curve=cases[len(low) :])
        rows = [
            {"routing": label, "load": load, **point_of(run)}
            for (label, load), run in zip(low + curve, runs, strict=True)
        ]
        return rows[: len(low)], rows[len(low) :]

    def is_evenly_spread(self) -> bool:
        """Whether every host sends equal shares to all others, as the bounds assume."""
        lines = (line.partition(" = ") for line in (*self.bench.user_lines, *ini_lines(self.traffic)))
        patterns = {value.strip('"').lower() for key, _, value in lines if key.endswith("pattern")}
        return patterns <= _EVENLY_SPREAD

    def surveys(self, routing: Routing, pool: LocalPool) -> list[RouteAnalysis]:
        """One for each seed set."""
        bench, size = self.bench, self.plan.size
        if routing_label(routing) in ADAPTIVE:
            # It has no routes to bound, and its runs have proved it. Any routing shows the network.
            return [replace(bench.survey("UPDN", size, self.seeds[0]), throughput_bound=math.nan, root=None)]
        run = replace(bench.describe(routing), workload=settings.traffic_assignments(size, None))
        others = (bench.fabric.surveyed(replace(run, seed=seed)) for seed in self.seeds[1:])
        pending = [pool.submit(survey_routes, other, bench.kernel) for other in others]
        with bench.naming_options():
            rest = [survey.result() for survey in pending]
        return [bench.survey(routing, size, self.seeds[0]), *rest]  # the first also tells of warnings

    def route_facts(self, surveys: Sequence[RouteAnalysis]) -> Row:
        """Means over the seed sets, as each draws its own routes."""
        bound = statistics.fmean(survey.throughput_bound for survey in surveys)
        return {
            "route_bound": bound if self.is_evenly_spread() else math.nan,
            "deadlock_free": all(survey.deadlock_free for survey in surveys),
            "root": surveys[0].root,
        }

    def findings(self) -> Findings:
        runs_of, baselines = self.search()
        means = map(_mean_saturation, baselines)
        low_load = LOW_LOAD_SHARE * min((mean for mean in means if mean > 0), default=0)
        if not low_load > 0:
            cause = f"{name} accepts no" if (name := self.bench.fabric.baseline) else "no routing accepts any"
            raise InputError(f"{cause} load on this network, so there is nothing to compare")
        saturations = {label: _mean_saturation(runs) for label, runs in runs_of.items()}
        low_points, curves = self.points(low_load, saturations)
        workers = min(self.plan.workers or available_cores(), len(self.seeds) - 1)
        with doing(lambda: "bounding the routes"), closing(LocalPool(workers)) as pool:
            surveys = {label: self.surveys(table, pool) for label, table in self.tables.items()}
        any_survey = next(iter(surveys.values()))[0]
        lp_bound = None
        with optional_extra("the LP bound"), doing(lambda: "finding the LP bound"):
            lp_bound = concurrent_flow(any_survey) if self.is_evenly_spread() else None
        network = any_survey.working_part(self.bench.network)
        summary, all_searches, all_links = [], [], []
        for (label, runs), low in zip(runs_of.items(), low_points, strict=True):
            searches = [search_row(label, run) for run in runs]
            links = link_rows(label, network, runs[0])
            found, refused = ([row[key] for row in searches] for key in ("saturation", "lowest_refused"))
            summary.append(
                {
                    "routing": label,
                    "saturation": saturations[label],
                    "saturation_gbps": GBPS_PER_LOAD * saturations[label],
                    "saturation_ci95": saturation_interval(found, refused),
                    "lp_bound": lp_bound or math.nan,
                    **self.route_facts(surveys[label]),
                    "deadlocked": any(row["deadlocked"] for row in searches) or low["state"] == "deadlocked",
                    **bottleneck(links, network, runs[0]),
                    **{key: low.get(key) for key in _ROUTE_KEYS if any(key in point for point in low_points)},
                    "low_load": low_load,
                    **{f"low_load_{key}": low[key] for key in _LOW_LOAD_KEYS},
                    "seed": self.seeds[0],
                    "seeds": len(self.seeds),
                    "version": low["version"],
                }
            )
            all_searches += searches
            all_links += links
        for row in summary:
            row["rank"] = 1 + sum(carries_more(other, row) for other in summary)
        return Findings(network, summary, all_searches, curves, all_links, self.deadlocks)


def compare_routings(
    topology: TopologySource, routings: Routings, plan: ComparisonPlan, options: Options, out: Path | None
) -> Findings:
    """With `out`, the runs are kept there, with tables and figures, and a second call reuses them."""
    if tables := tables_as_routings(options):
        routings = {**labelled_routings(tables), **(labelled_routings(routings) if routings else {})}
    if out:
        inputs = [topology, *table_files(options), *labelled_routings(routings).values()]
        refuse_overwriting(inputs, [("--out", out / name) for name in FILES])
    with experiment(topology, options, out / "runs" if out else None) as bench:
        findings = _Comparison(bench, routings, plan).findings()
        if out:
            from cowsim.cluster.figures import write_findings

            with doing(lambda: "drawing the curves"):
                write_findings(findings, out)
    return findings
