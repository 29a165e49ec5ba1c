"""Running workloads on hosts and a fabric."""

import logging
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from cowsim.cluster.experiment import Experiment, experiment, read_run
from cowsim.cluster.loads import GBPS_PER_LOAD, parse_load
from cowsim.cluster.settings import Options, whole_number
from cowsim.cluster.tables import tables_as_routings
from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.ini.description import Assignments, Quantity, Remarked, RunDescription, first_of
from cowsim.netpipe.hosts import HostModel, host_model
from cowsim.routing.survey import TopologySource
from cowsim.workloads.loading import Workload
from cowsim.workloads.outcome import Case, JobFiles, Row, job_outcome, job_scalars, read_links
from cowsim.workloads.placement import read_placement
from cowsim.workloads.request import AppRequest, size_of

POLICIES = ("in-order", "random")
# For a profile that was not fitted to any reduction.
_ASSUMED_REDUCE_COST = Remarked(Quantity(0.25, "ns"), "assumed")
_MOST_CORES = 1024
_HOST = "*.host[*]"

_log = logging.getLogger("cowsim")


@dataclass(frozen=True)
class _Placement:
    name: str
    assignments: Assignments
    cpus: int  # of the ranks on the fullest host


def _policy(placement: str | os.PathLike[str]) -> str | None:
    name = placement.strip().lower() if isinstance(placement, str) else ""
    if name in ("linear", "order", "inorder", "in_order"):
        return POLICIES[0]
    if name not in POLICIES and not Path(placement).exists():
        raise InputError(f"--placement: {os.fspath(placement)!r} is not {', '.join(POLICIES)} or a file")
    return name if name in POLICIES else None


def _background_load(bench: Experiment, load: str | float) -> float | None:
    try:
        offered = parse_load(str(load), bench)
    except InputError as error:
        raise InputError(error.cause.replace("--load", "--background")) from None
    gbps = GBPS_PER_LOAD * (offered or 0)
    link = math.inf if bench.given("gbps") or bench.given("cycle") else max(bench.fabric.host_link_gbps())
    if gbps > link * (1 + 1e-9):
        _log.warning(
            "--background: %s is %.4g Gb/s, and a host's link has %.4g; a share of it is written as 20%%",
            *(load, gbps, link),
        )
    return offered


class _Hosted:
    def __init__(self, workloads: Sequence[Workload], request: AppRequest) -> None:
        self.workloads = workloads
        self.request = request
        self.placements = request.placement or POLICIES[:1]
        self.ranks = sum(each.facts.ranks for each in workloads)
        per_host = 1 if request.ranks_per_host is None else request.ranks_per_host
        self.per_host = whole_number("--ranks-per-host", per_host, 1, _MOST_CORES)
        self.hosts_needed = sum(math.ceil(each.facts.ranks / self.per_host) for each in workloads)
        self.shares_network = len(workloads) > 1 or request.background is not None

    def hosts_of_one_switch(self) -> int:
        files = (read_placement(Path(each), self.ranks) for each in self.placements if not _policy(each))
        by_policy = self.hosts_needed if any(map(_policy, self.placements)) else 0
        return max(2, by_policy, *(max(hosts) + 1 for hosts in files))

    def place(self, bench: Experiment, number: int, placement: str | os.PathLike[str]) -> _Placement:
        names = [host.name for host in bench.network.hosts]
        cpus = max(each.facts.cpus for each in self.workloads)
        if policy := _policy(placement):
            if self.hosts_needed > len(names):
                raise InputError(
                    f"{self.ranks} ranks need {self.hosts_needed} hosts, and {bench.network.source} has "
                    f"{len(names)}; give a larger network or --ranks-per-host"
                )
            chosen: Assignments = {"*.launcher.placement": policy, "*.launcher.ranksPerHost": self.per_host}
            return _Placement(policy, chosen, cpus * self.per_host)
        if self.request.ranks_per_host:
            _log.warning("--ranks-per-host has no effect on %s, which names each rank's host", placement)
        hosts = read_placement(Path(placement), self.ranks, names)
        file = bench.folder / f"placement-{number}.txt"
        write_text(file, "".join(f"{host}\n" for host in hosts))
        fullest = max(Counter(hosts).values())
        return _Placement(os.fspath(placement), {"*.launcher.placementFile": file}, cpus * fullest)

    def applications(self, bench: Experiment, host: HostModel) -> Assignments:
        """Background traffic is process 0, and the ranks follow."""
        request = self.request
        ranks = f"{_HOST}.app[{int(request.background is not None)}]"
        includes_handshake = str(host.assignments.get(f"{_HOST}.transport.typename")).endswith(
            "CalibratedStack"
        )
        own_limit = host.assignments.get(f"{_HOST}.transport.copyLimit")
        chosen: Assignments = {
            "*.jobs": len(self.workloads),
            "*.job[*].algorithms": request.rules(),
            f"{ranks}.typename": "RankApp",
            f"{ranks}.eagerLimit": size_of("--eager-limit", request.eager_limit) or own_limit,
            f"{ranks}.handshake": False if includes_handshake else None,
        }
        jobs = (each.assignments(f"*.job[{job}]") for job, each in enumerate(self.workloads))
        background: Assignments = {}
        if request.background is not None:
            background = {
                f"{_HOST}.processes": 2,
                f"{_HOST}.app[0].typename": "BackgroundApp",
                f"{_HOST}.app[0].load": _background_load(bench, request.background),
                f"{_HOST}.app[0].bytes": size_of("--background-bytes", request.background_bytes),
            }
        return first_of(chosen, *jobs, background)

    def resources(self, host: HostModel, placement: _Placement) -> Assignments:
        """Unless told otherwise, each process has a core."""
        cores, reduce = f"{_HOST}.resources.cores", f"{_HOST}.resources.reduceByteCost"
        processes = min(placement.cpus + (self.request.background is not None), _MOST_CORES)
        asked = (
            None
            if self.request.cores is None
            else whole_number("--cores", self.request.cores, 1, _MOST_CORES)
        )
        assumed = _ASSUMED_REDUCE_COST if host.assignments and reduce not in host.assignments else None
        return {
            cores: asked or (processes if processes > 1 else None),
            reduce: self.request.reduce_byte_cost() or assumed,
        }

    def alone(self, run: RunDescription, job: int) -> RunDescription:
        quiet = {f"{_HOST}.app[0].load": 0.0} if self.request.background is not None else {}
        return replace(run, workload={**run.workload, **quiet, "*.launcher.onlyJob": job})

    def cases(self, bench: Experiment, host: HostModel, setting: dict[str, str | None]) -> list[Case]:
        bench.reserve("jobs", "rankFile", "linkFile", "onlyJob", "inTurn")
        placements = [self.place(bench, *each) for each in enumerate(self.placements)]
        applications = self.applications(bench, host)
        jobs = range(len(self.workloads))
        runs: dict[str, RunDescription] = {}
        planned: list[tuple[str, list[JobFiles], Row]] = []
        routings = [*self.request.routing, *tables_as_routings(bench.options)]
        for routing, placement in product(routings or [bench.fabric.default_routing], placements):
            name = f"Case{len(planned)}"
            workload = first_of(applications, placement.assignments)
            run = replace(bench.describe(routing), workload=workload, host=self.resources(host, placement))
            files = [JobFiles.of(bench.folder, f"{name}-{job}", self.request.out is not None) for job in jobs]
            outputs = first_of(
                {"*.launcher.linkFile": bench.folder / f"{name}-links.csv"},
                *(files[job].assignments(f"*.job[{job}]") for job in jobs),
            )
            runs[name] = host.describe(replace(run, measurement=outputs))
            if self.shares_network:
                runs |= {f"{name}Alone{job}": host.describe(self.alone(run, job)) for job in jobs}
            label = getattr(routing, "__name__", None) or str(routing)
            planned.append((name, files, {**setting, "routing": label, "placement": placement.name}))

        campaign = bench.run("app", runs, self.request.jobs, self.request.scheduler)
        if campaign.deadlocks:
            raise campaign.deadlocks[0].error
        results = dict(zip(runs, map(read_run, campaign.files), strict=True))
        cases = []
        for name, files, described in planned:
            outcomes = []
            for job, workload_of_job in enumerate(self.workloads):
                alone = results.get(f"{name}Alone{job}")
                seconds_alone = job_scalars(alone, f"job[{job}]")["time"] if alone else None
                scalars = job_scalars(results[name], f"job[{job}]")
                outcomes.append(job_outcome(workload_of_job, scalars, files[job], seconds_alone))
            cases.append(
                Case(described, outcomes, read_links(bench.folder / f"{name}-links.csv", bench.network))
            )
        return cases


def hosted_cases(
    workloads: Sequence[Workload], request: AppRequest, options: Options, folder: Path
) -> list[Case]:
    hosted = _Hosted(workloads, request)
    for workload in workloads:
        if workload.facts.nics > 1:
            _log.warning(
                "%s: its nic numbers count only under --loggops; a host chooses its own", workload.name
            )
    topologies: Sequence[TopologySource] = request.on or ["full:1"]
    if not request.on and options.get("hosts_per_switch") is None:
        options = {**options, "hosts_per_switch": hosted.hosts_of_one_switch()}
    profiles: Sequence[str | None] = request.host or [None]
    models = {profile: host_model(profile) for profile in profiles}
    cases: list[Case] = []
    for topology, profile, fabric in product(topologies, profiles, (options.get("fabric") or "").split(",")):
        chosen = models[profile].options({**options, "fabric": fabric or None})
        own_folder = folder / f"network-{len(cases)}"
        own_folder.mkdir()
        with experiment(topology, chosen, own_folder) as bench:
            setting = {"topology": bench.network.source, "fabric": chosen["fabric"], "host": profile}
            cases += hosted.cases(bench, models[profile], setting)
    return cases
