"""The commands as typed functions that give DataFrames. Loads are in payload flits/ns/host.

A topology is a generator spec, a file, a networkx graph or a `Topology`. A routing is a name, a CSV file of
routes or a function: see `cowsim.routing.Algorithm`. Without one, it is the fabric's default.
Bad input raises `cowsim.errors.InputError`.
"""

import io
import logging
import math
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack

import pandas as pd

from cowsim.campaign import Job, holding, run_campaign
from cowsim.cluster.compare import (
    DEFAULT_SEEDS,
    ComparisonPlan,
    Routings,
    compare_routings,
    labelled_routings,
)
from cowsim.cluster.experiment import experiment
from cowsim.cluster.point import simulate_point
from cowsim.cluster.replay import replay_trace
from cowsim.cluster.settings import Options, kernel_of, run_overrides
from cowsim.cluster.tables import only_routing
from cowsim.errors import InputError, optional_extra
from cowsim.kernels import Kernel
from cowsim.results import PathLike, Results
from cowsim.routing import ITB as ITB
from cowsim.routing import Algorithm
from cowsim.routing.bound import concurrent_flow
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource
from cowsim.topology import load_topology


@dataclass(frozen=True)
class Comparison:
    summary: pd.DataFrame  # a row a routing
    searches: pd.DataFrame  # a row a routing and seed set: the runs behind each saturation
    curves: pd.DataFrame  # a row a routing and load; empty unless asked for
    links: pd.DataFrame  # a row a routing and link between switches, with its use at saturation


def _path(name: PathLike | None) -> Path | None:
    return None if name is None else Path(name)


def _several(routings: Routings | Routing | Algorithm) -> Routings:
    if isinstance(routings, str):
        return routings.split(",")
    return [routings] if isinstance(routings, os.PathLike) or callable(routings) else routings


def simulate(
    topology: TopologySource,
    routing: Routing | Algorithm | None = None,
    load: float | str | None = None,
    *,
    bytes: int | str | None = None,
    messages: int | None = None,
    pattern: str | None = None,
    record: PathLike | None = None,
    deliveries: PathLike | None = None,
    out: PathLike | None = None,
    precision: float | str | None = None,
    flows: PathLike | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """One row, with the keys of `cowsim simulate --json`. A deadlock is a `state`, not an exception."""
    point = simulate_point(
        topology,
        only_routing(routing, options),
        options,
        load=load,
        size=bytes,
        messages=messages,
        pattern=pattern,
        record=_path(record),
        deliveries=_path(deliveries),
        out=_path(out),
        precision=precision,
        flows=_path(flows),
    )
    return pd.DataFrame([point])


def compare(
    topology: TopologySource,
    routings: Routings | Routing | Algorithm,
    *,
    bytes: int | str | None = None,
    messages: int | None = None,
    pattern: str | None = None,
    precision: float | str | None = None,
    seeds: int = DEFAULT_SEEDS,
    curves: bool = False,
    out: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Unpack[Options],
) -> Comparison:
    """Saturation, low-load latency and bounds. `out` gets the files of `cowsim compare --out`."""
    plan = ComparisonPlan(
        bytes, pattern, messages, seeds, curves or out is not None, jobs, scheduler, progress, precision
    )
    found = compare_routings(topology, _several(routings), plan, options, _path(out))
    return Comparison(*map(pd.DataFrame, (found.summary, found.searches, found.curves, found.links)))


def replay(
    topology: TopologySource,
    trace: PathLike | pd.DataFrame,
    routing: Routing | Algorithm | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """`packet`, `injected` and `delivered`, in cycles. A deadlock raises `DeadlockError`."""
    if not isinstance(trace, pd.DataFrame):
        return pd.read_csv(
            io.StringIO(replay_trace(topology, Path(trace), only_routing(routing, options), options))
        )
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        file = Path(folder, "trace.csv").resolve()
        trace.to_csv(file, index=False, float_format="%.17g")
        try:
            return replay(topology, file, routing, **options)
        except InputError as error:
            if str(error.file) != str(file):
                raise
            labels = dict(enumerate(trace.index, 2))  # by line, below the header
            row = f", row {labels[error.line]}" if error.line in labels else ""
            raise InputError(f"the trace{row}: {error.cause}") from None


def routes(
    topology: TopologySource, routing: Routing | Algorithm | None = None, **options: Unpack[Options]
) -> pd.DataFrame:
    """`source`, `destination` and `route` of each pair of hosts, routes as in a trace."""
    with experiment(topology, options) as bench:
        file = bench.folder / "table.csv"
        bench.survey(only_routing(routing, options), None, bench.seed, file)
        return pd.read_csv(file, dtype={"route": str})


def bounds(
    topology: TopologySource,
    routings: Routings | Routing | Algorithm | None = None,
    *,
    bytes: int | str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A row a routing, with the keys of `cowsim routes --json` and `lp_bound`, for uniform traffic."""
    with experiment(topology, options) as bench:
        surveys = {
            label: bench.survey(routing, bytes, bench.seed)
            for label, routing in labelled_routings(_several(only_routing(routings, options))).items()
        }
    rows = [
        {"routing": label, **found.figures(), "cycle": found.cycle, "chosen_routing": found.chosen}
        for label, found in surveys.items()
    ]
    lp_bound = None
    with optional_extra("the LP bound"):
        lp_bound = concurrent_flow(next(iter(surveys.values())))
    return pd.DataFrame(rows).assign(lp_bound=lp_bound or math.nan)


def run(
    ini: PathLike,
    config: str = "General",
    runs: str | int = "",
    *,
    out: PathLike = "results",
    set: Sequence[str] = (),
    seed: int | None = None,
    kernel: Kernel | Literal["embedded", "omnetpp"] = Kernel.EMBEDDED,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Results:
    """As `cowsim run`, with `runs` for -r. Failed runs are raised once the others have finished."""
    job = Job(Path(ini), config, str(runs), run_overrides(set, seed))
    with holding(Path(out)):
        campaign = run_campaign([job], Path(out), kernel_of({"kernel": kernel}), jobs, scheduler, progress)
        campaign.check_any_run(job)
        for warning in campaign.warnings:
            logging.getLogger("cowsim").warning("%s", warning)
        if campaign.failures:
            campaign.check()
        return campaign.load()


def topology_info(
    topology: TopologySource, hosts_per_switch: int | None = None, largest_component: bool = False
) -> pd.DataFrame:
    """One row, with the keys of `cowsim topology info --json`."""
    return pd.DataFrame([load_topology(topology, hosts_per_switch, largest_component).facts()])
