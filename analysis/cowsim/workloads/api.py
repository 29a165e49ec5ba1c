"""`cowsim.app`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, Unpack

import pandas as pd

from cowsim.cluster.settings import Options
from cowsim.routing import Algorithm
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource
from cowsim.workloads.loading import WorkloadSource
from cowsim.workloads.request import AppRequest
from cowsim.workloads.running import time_workloads

_Item = TypeVar("_Item")
_Place = str | os.PathLike[str]


def _several(value: _Item | list[_Item] | None) -> list[_Item]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _constants(value: str | Sequence[float] | None) -> str | None:
    return value if value is None or isinstance(value, str) else ",".join(map(str, value))


def app(
    workload: WorkloadSource | list[WorkloadSource],
    on: "TopologySource | list[TopologySource] | None" = None,
    *,
    host: _Place | list[_Place] | None = None,
    routing: "Routing | Algorithm | list[Routing | Algorithm] | None" = None,
    placement: _Place | list[_Place] | None = None,
    loggops: str | Sequence[float] | None = None,
    baseline: str | Sequence[float] | None = None,
    ranks: int | list[int] | None = None,
    iterations: int | None = None,
    flops: float | None = None,
    algorithm: str | list[str] | None = None,
    ranks_per_host: int | None = None,
    cores: int | None = None,
    eager_limit: int | str | None = None,
    reduce_ns: float | None = None,
    background: str | float | None = None,
    background_bytes: int | str | None = None,
    out: _Place | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A row for each case, with the keys of `cowsim app --json`. Ranks that are stuck raise `DeadlockError`.

    A list of workloads runs at the same time. Lists of networks, hosts, routings or placements are compared.
    """
    request = AppRequest(
        on=_several(on),
        host=[str(each) for each in _several(host)],
        routing=[*routing.split(",")] if isinstance(routing, str) else _several(routing),
        placement=_several(placement),
        loggops=_constants(loggops),
        baseline=_constants(baseline),
        ranks=_several(ranks),
        iterations=iterations,
        flops=flops,
        algorithm=_several(algorithm),
        ranks_per_host=ranks_per_host,
        cores=cores,
        eager_limit=eager_limit,
        reduce_ns=reduce_ns,
        background=background,
        background_bytes=background_bytes,
        out=None if out is None else Path(out),
        jobs=jobs,
        scheduler=scheduler,
    )
    return pd.DataFrame(time_workloads(_several(workload), request, options))
