"""Getting each study's results: from a campaign of our own, or from a folder that another one filled."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from cowsim.campaign import Campaign, Job, run_campaign
from cowsim.cluster.settings import run_overrides
from cowsim.errors import InputError
from cowsim.ini.runs import list_runs
from cowsim.kernels import Kernel
from cowsim.results import Results, load
from cowsim.studies import Request, StudyPlan, load_study

RUNS_FOLDER = "runs"


@dataclass(frozen=True)
class StudyRuns:
    name: str
    plan: StudyPlan
    results: Results
    gaps: Sequence[str]  # a sentence for each kind of run that is absent although it was planned


@dataclass
class Gathered:
    request: Request
    studies: list[StudyRuns] = field(default_factory=list)
    campaign: Campaign = field(default_factory=Campaign)  # all campaigns as one


def run_studies(
    names: Sequence[str],
    request: Request,
    out: Path,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Gathered:
    """All studies share one campaign, so a point that several need is simulated once."""
    plans = {name: _plan(name, request) for name in names}
    batches = [
        (StudyPlan([job for plan in plans.values() for job in plan.jobs]), request.kernel, RUNS_FOLDER)
    ]
    batches += [
        (replace(plan, jobs=plan.omnetpp_jobs), Kernel.OMNETPP, f"{RUNS_FOLDER}/{name}")
        for name, plan in plans.items()
    ]
    total = Campaign()
    for plan, kernel, folder in batches:
        if plan.jobs:
            extras = {"libraries": plan.libraries, "ned_path": plan.ned_path}
            _add(total, run_campaign(plan.jobs, out / folder, kernel, workers, scheduler, True, **extras))
    if request.run_filter and not (total.files or total.failures):
        raise InputError(f"the filter {request.run_filter!r} matches no run of {', '.join(names)}")
    results = total.load()
    gathered = Gathered(request, campaign=total)
    for name, plan in plans.items():
        failures = [failure for failure in total.failures if failure.job.config in _configs(plan)]
        gaps = [f"{len(failures)} of its runs failed. The first was {failures[0]}"] if failures else []
        gaps += [f"Only runs with `{request.run_filter}` were made."] if request.run_filter else []
        gathered.studies.append(StudyRuns(name, plan, _select(results, _configs(plan)), gaps))
    return gathered


def read_studies(names: Sequence[str], request: Request, folder: Path, all_needed: bool) -> Gathered:
    """Unless `all_needed`, studies with no run in the folder are left out."""
    start = time.thread_time()
    results = load(folder)
    gathered = Gathered(_form_found(names, request, results))
    gathered.campaign.timing.parsing = time.thread_time() - start
    for name in names:
        plan = _plan(name, gathered.request)
        own = _select(results, _configs(plan))
        _refuse_repeats(own)
        if not own.runs.empty:
            gathered.studies.append(StudyRuns(name, plan, own, _absent_runs(plan, own)))
        elif all_needed:
            raise _nothing_found(f"{name} ({', '.join(_configs(plan))})", results, folder)
    if not gathered.studies:
        raise _nothing_found("the paper's studies", results, folder)
    return gathered


def _plan(name: str, request: Request) -> StudyPlan:
    def adjusted(job: Job) -> Job:
        filters = [text for text in (job.run_filter, request.run_filter) if text]
        return replace(
            job,
            run_filter="({}) && ({})".format(*filters) if len(filters) > 1 else "".join(filters),
            overrides=(*job.overrides, *run_overrides((), request.seed or None)),
        )

    plan = load_study(name).plan(request)
    return replace(plan, jobs=[*map(adjusted, plan.jobs)], omnetpp_jobs=[*map(adjusted, plan.omnetpp_jobs)])


def _form_found(names: Sequence[str], request: Request, results: Results) -> Request:
    """A folder with quick configurations, and no full ones, is read as quick without being told."""
    quick_request = replace(request, quick=True)
    asked, quick = (
        {config for name in names for config in _configs(_plan(name, form))} & set(results.runs["config"])
        for form in (request, quick_request)
    )
    return quick_request if asked < quick else request


def _add(total: Campaign, part: Campaign) -> None:
    for name, value in vars(part).items():
        if name != "timing":
            setattr(total, name, getattr(total, name) + value)
    for name, seconds in vars(part.timing).items():
        setattr(total.timing, name, getattr(total.timing, name) + seconds)


def _configs(plan: StudyPlan) -> list[str]:
    return list(dict.fromkeys(job.config for job in (*plan.jobs, *plan.omnetpp_jobs)))


def _select(results: Results, configs: Collection[str]) -> Results:
    """The results as they would load on their own: without other studies' variables, or their types."""
    runs = results.runs[results.runs["config"].isin(configs)].reset_index(drop=True)
    itervars = tuple(name for name in results.itervars if runs[name].notna().any())
    runs = runs.drop(columns=[name for name in results.itervars if name not in itervars])
    for name in itervars:
        with suppress(ValueError):
            numbers = pd.to_numeric(runs[name])
            runs[name] = numbers.astype(int) if (numbers % 1 == 0).all() else numbers
    frames = {
        name: frame[frame["run"].isin(runs["run"])].reset_index(drop=True)
        for name, frame in vars(results).items()
        if name not in ("runs", "itervars")
    }
    return replace(results, runs=runs, itervars=itervars, **frames)


def _refuse_repeats(results: Results) -> None:
    for (config, number), equal in results.runs.groupby(["config", "number"]):
        if len(equal) > 1:
            first, second = equal["file"].iloc[:2]
            raise InputError(
                f"run {number} of {config} is also in {first}; name the folder of one campaign", second
            )


def _absent_runs(plan: StudyPlan, results: Results) -> list[str]:
    found = results.runs["config"].value_counts()
    planned: dict[str, int] = dict.fromkeys(_configs(plan), 0)
    for job in (*plan.jobs, *plan.omnetpp_jobs):
        planned[job.config] += len(list_runs(job.ini, job.config, job.run_filter, job.overrides))
    return [
        f"The folder holds {found.get(config, 0)} of the {count} runs of {config}."
        for config, count in planned.items()
        if found.get(config, 0) < count
    ]


def _nothing_found(wanted: str, results: Results, folder: Path) -> InputError:
    present = ", ".join(map(str, results.runs["config"].unique()[:10]))
    return InputError(f"no run of {wanted} is here, only of {present}", folder)
