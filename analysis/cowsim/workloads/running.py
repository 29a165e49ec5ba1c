"""`cowsim app`, for the command and the API."""

import logging
import math
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cowsim.cluster.settings import Options, check_names, whole_number
from cowsim.errors import InputError
from cowsim.heartbeat import doing
from cowsim.outputs import refuse_overwriting, write_together
from cowsim.workloads.limits import MOST_RANKS
from cowsim.workloads.loading import Workload, WorkloadSource, load_workload
from cowsim.workloads.loggops import loggops_case
from cowsim.workloads.outcome import Row, naming_options
from cowsim.workloads.request import AppRequest, loggops_assignments

_OF_HOSTS = (
    *("on", "host", "routing", "placement", "baseline", "ranks_per_host", "cores", "eager_limit"),
    *("background", "background_bytes"),
)

_OF_A_RUN = (*_OF_HOSTS, "loggops", "algorithm", "reduce_ns", "out", "scheduler")

_log = logging.getLogger("cowsim")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _load(sources: Sequence[WorkloadSource], request: AppRequest, folder: Path) -> list[Workload]:
    if not sources:
        raise InputError("name a workload")
    if len(request.ranks) not in (0, 1, len(sources)):
        raise InputError(f"--ranks: give one number, or one for each of the {len(sources)} workloads")
    if request.flops is not None and not (math.isfinite(request.flops) and request.flops > 0):
        raise InputError(f"--flops: {request.flops} is not a number above 0")
    iterations = whole_number(
        "--iterations", 1 if request.iterations is None else request.iterations, 1, 10**9
    )
    counts = [whole_number("--ranks", count, 1, MOST_RANKS) for count in request.ranks]
    workloads = []
    for job, source in enumerate(sources):
        ranks = counts[job % len(counts)] if counts else None
        with doing(partial("reading workload {} of {}".format, job + 1, len(sources))):
            workload = load_workload(source, folder / f"workload-{job}", ranks, iterations, request.flops)
        if len(counts) == len(sources) and ranks != workload.facts.ranks:
            raise InputError(f"--ranks: {workload.name} has {workload.facts.ranks} ranks, not {ranks}")
        workloads.append(workload)
    forms = {workload.form for workload in workloads}
    for name, takers, what in (
        ("iterations", {"collective", "halo"}, "a collective or a halo"),
        ("flops", {"simgrid"}, "a SimGrid trace"),
        ("algorithm", forms - {"goal", "graph", "halo"}, "a workload with collectives"),
        ("reduce_ns", forms - {"goal", "graph", "halo"}, "a workload with collectives"),
    ):
        if getattr(request, name) not in (None, (), []) and not forms & takers:
            _log.warning("%s has no effect: it is for %s", _flag(name), what)
    if len(counts) == 1 and all(each.facts.ranks != counts[0] for each in workloads):
        _log.warning("--ranks has no effect: each workload has its own number")
    return workloads


def _warn_of_unused_rules(workloads: Sequence[Workload], request: AppRequest) -> None:
    if not (rules := request.rules()) or all(each.form in ("goal", "graph", "halo") for each in workloads):
        return
    open_to_rules = {name for each in workloads for name in each.collectives_by_rule()}
    if all(":" in getattr(each.content, "name", "") for each in workloads):
        _log.warning("--algorithm has no effect: the workload names its own")
    elif unused := {rule.partition("=")[0] for rule in rules.split()} - open_to_rules:
        _log.warning(
            "--algorithm has no effect for %s; the collectives that it can change here are: %s",
            ", ".join(sorted(unused)),
            ", ".join(sorted(open_to_rules)) or "none",
        )


def _given(request: AppRequest, names: Sequence[str], options: Options, but: Sequence[str]) -> list[str]:
    flags = [_flag(name) for name in names if getattr(request, name) not in (None, (), [])]
    return flags + [_flag(name) for name, value in options.items() if value and name not in but]


def _warn_of_replaced(request: AppRequest, options: Options) -> None:
    if names := _given(request, _OF_HOSTS, options, but=("kernel", "set")):
        _log.warning(
            "--loggops takes the place of hosts and fabric, so this has no effect: %s. "
            "To compare it with a network, use --baseline",
            ", ".join(names),
        )


def time_workloads(sources: Sequence[WorkloadSource], request: AppRequest, options: Options) -> list[Row]:
    """A row for each case, as `--json` prints it. The workloads are jobs that run at the same time."""
    check_names(options)
    if request.out and request.out.exists() and not request.out.is_dir():
        raise InputError("--out must name a folder, and this is a file", request.out)
    if request.background_bytes is not None and request.background is None:
        raise InputError("--background-bytes needs --background")
    if request.loggops is not None and request.baseline is not None:
        raise InputError("give --loggops or --baseline, not both: --baseline adds LogGOPS to a network's row")
    option = "loggops" if request.loggops is not None else "baseline"
    constants = getattr(request, option)
    machine = None if constants is None else loggops_assignments(_flag(option), constants)
    with tempfile.TemporaryDirectory(prefix="cowsim-") as temporary:
        folder = Path(temporary).resolve()
        workloads = _load(sources, request, folder)
        with naming_options(workloads):
            if request.loggops is None:
                from cowsim.workloads.hosted import hosted_cases

                cases = hosted_cases(workloads, request, options, folder)
                options = {**options, "set": ()}
            else:
                _warn_of_replaced(request, options)
                cases = []
            if machine is not None:
                cases.append(loggops_case(workloads, machine, request, options, folder / "loggops"))
        _warn_of_unused_rules(workloads, request)
        if request.out:
            from cowsim.workloads.report import write_app_report

            inputs = [*sources, *request.on, *request.placement, *request.routing]
            with doing(lambda: "drawing the report"):
                write_app_report(cases, request.out, inputs)
        return [case.as_json() for case in cases]


def save_workload(
    sources: Sequence[WorkloadSource], request: AppRequest, options: Options, file: Path
) -> Workload:
    """Writes it as the models read it, for the parameter `file` of a ParallelJob."""
    if len(sources) != 1:
        raise InputError("--save takes one workload")
    refuse_overwriting(sources, [("--save", file)])
    with tempfile.TemporaryDirectory(prefix="cowsim-") as temporary:
        (workload,) = _load(sources, request, Path(temporary))
        if not isinstance(workload.content, Path):
            raise InputError(
                "--save: a collective needs no file; set the parameter `collective` of a ParallelJob"
            )
        write_together({file: partial(shutil.copyfile, workload.content)})
    if names := _given(request, _OF_A_RUN, options, but=("kernel",)):
        _log.warning(
            "--save runs nothing, so this has no effect, and is not in the file: %s", ", ".join(names)
        )
    return workload
