"""The audit of one fabric: all that is measured, before it is put into words."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cowsim.audit import cabling, failures, traffic
from cowsim.audit.job import job_members
from cowsim.audit.routers import Routed, Router
from cowsim.cluster.experiment import Experiment, experiment
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import given_tables
from cowsim.errors import InputError
from cowsim.routing.names import Routing, routing_name
from cowsim.routing.survey import TopologySource
from cowsim.subnet.channels import Channels, Numbers, Reals
from cowsim.subnet.faults import TableFault, refuse_dropping, table_faults
from cowsim.subnet.importing import SubnetTables
from cowsim.subnet.loops import LoopStep, credit_loop
from cowsim.subnet.tracing import Tracing
from cowsim.topology import Topology, load_topology
from cowsim.topology.tiers import tiers_of


class Bandwidth(NamedTuple):
    """What a set of hosts gets when it has the fabric to itself."""

    members: Numbers
    bisection: traffic.Bisection
    load: Reals
    shift: traffic.Shift

    @property
    def uniform(self) -> float:
        return traffic.uniform_share(self.load)


class Alternative(NamedTuple):
    routing: str
    bandwidth: Bandwidth


class Split(NamedTuple):
    """What lies outside the largest part of a disconnected network, and is not audited further."""

    switches: list[str]
    hosts: list[str]
    unreachable_pairs: int


@dataclass(frozen=True)
class Audit:
    channels: Channels
    tiers: list[int] | None
    routed: Routed
    tables: SubnetTables | None
    split: Split
    faults: list[TableFault]
    loop: list[LoopStep]
    lanes_used: int
    routes_on: Reals
    """For each channel between switches."""
    slow: list[cabling.SlowLink]
    gaps: list[cabling.Gap]
    leaves: list[cabling.Leaf]
    whole: Bandwidth
    job: Bandwidth | None
    alternative: Alternative | None
    failures: list[failures.Failure]
    failure_candidates: int
    routed_again_by: str

    @property
    def deadlock_free(self) -> bool:
        return not (self.loop or self.routed.cycle)

    @property
    def unreachable_pairs(self) -> int:
        return self.split.unreachable_pairs + sum(fault.pairs for fault in self.faults)

    @property
    def idle(self) -> list[int]:
        return np.flatnonzero(self.routes_on.reshape(-1, 2).sum(axis=1) == 0).tolist()


def _bandwidth(routes: traffic.Routes, members: Numbers, seed: int) -> Bandwidth:
    return Bandwidth(
        members,
        traffic.bisection(routes, members, seed),
        traffic.uniform_load(routes, members),
        traffic.worst_shift(routes, members),
    )


def _split(whole: Topology) -> Split:
    part_of = {switch: number for number, part in enumerate(whole.parts()) for switch in part}
    reach: list[set[int]] = [set() for _ in whole.hosts]
    for link in whole.host_links:
        reach[link.a].add(part_of[link.b])
    kinds = Counter(map(frozenset, reach))
    pairs = sum(kinds[a] * (kinds[b] - (a == b)) for a in kinds for b in kinds if not a & b)
    return Split(
        [node.name for switch, node in enumerate(whole.switches) if part_of[switch]],
        [node.name for node, parts in zip(whole.hosts, reach, strict=True) if 0 not in parts],
        pairs,
    )


def examine(
    topology: TopologySource,
    routing: Routing,
    options: Options,
    hosts: str | None,
    checks: int | None,
    tell: Callable[[str], None],
) -> Audit:
    """`checks` is the number of failures to try. `tell` is told of each step as it starts."""
    whole = load_topology(topology, options.get("hosts_per_switch"))
    network = whole.largest_component()
    if len({link.a for link in network.host_links}) < 2:
        raise InputError("an audit needs two hosts or more that switches join", whole.source)
    with experiment(network, {**options, "hosts_per_switch": None}) as bench:
        return _examine(bench, routing, _split(whole), hosts, checks, tell)


def _examine(
    bench: Experiment,
    routing: Routing,
    split: Split,
    hosts: str | None,
    checks: int | None,
    tell: Callable[[str], None],
) -> Audit:
    router, seed = Router(bench), bench.seed
    channels, tiers = router.channels_of(bench.network), tiers_of(bench.network)
    everyone = np.arange(len(channels.leaf))
    members = None if hosts is None else job_members(channels, hosts)

    tell("finding the routes")
    tables = given_tables(channels, bench.options) if bench.options.get("tables") else None
    routed = Routed(str(tables.file), tables.tracing) if tables else router.route(channels, routing)
    tell("looking for credit loops")
    loop, lanes_used = [], routed.lanes_used
    if lanes_used is None and isinstance(routed.routes, Tracing):
        use = routed.routes.lane_use()
        if tables:
            refuse_dropping(tables, use)
            needed, given = max(use.lanes, default=0) + 1, bench.options.get("lanes")
            if given and needed > given:
                raise InputError(f"--lanes: the tables need {needed} lanes, but the fabric has {given}")
        loop, lanes_used = credit_loop(use.waits), len(use.lanes)
    tell("counting traffic")
    whole = _bandwidth(routed.routes, everyone, seed)

    again = "AUTO" if tables else routing_name(routing)
    ours, alternative = routed, None
    if tables:
        tell("trying our own routings")
        ours = router.route(channels, again, lanes=1)
        alternative = Alternative(ours.name, _bandwidth(ours.routes, everyone, seed))
        if checks != 0:
            ours = router.route(channels, again)
    load = traffic.uniform_load(ours.routes, everyone) if tables else whole.load
    checks = failures.usual_checks(channels) if checks is None else checks
    parts, candidates = failures.likely_worst(channels, tiers, load, checks)
    tried: list[failures.Failure] = []
    used = {again}

    def route_again(rest: Topology) -> traffic.Routes:
        tell(f"routing round failure {len(tried) + 1} of {len(parts)}")
        name, routes = router.route_again(rest, again)
        used.add(name)
        return routes

    for failure in failures.try_failures(ours.routes, parts, route_again, seed):
        tried.append(failure)
    return Audit(
        channels=channels,
        tiers=tiers,
        routed=routed,
        tables=tables,
        split=split,
        faults=list(table_faults(tables)) if tables else [],
        loop=loop,
        lanes_used=lanes_used or 1,
        routes_on=routed.routes.carried(everyone),
        slow=cabling.slow_links(channels, tiers),
        gaps=cabling.missing_cables(channels, tiers),
        leaves=cabling.leaves(channels, tiers),
        whole=whole,
        job=None if members is None else _bandwidth(routed.routes, members, seed),
        alternative=alternative,
        failures=sorted(tried, key=lambda failure: -failure.loss),
        failure_candidates=candidates,
        routed_again_by=", or else by ".join([again, *(used - {again})]),
    )
