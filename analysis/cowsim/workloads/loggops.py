"""Running workloads on the LogGOPS model."""

import logging
from collections.abc import Sequence
from pathlib import Path

from cowsim.campaign import run_campaign, write_jobs
from cowsim.cluster import settings
from cowsim.ini.description import Assignments, RunDescription
from cowsim.resultfile import ResultFile
from cowsim.workloads.loading import Workload
from cowsim.workloads.outcome import Case, JobFiles, job_outcome, job_scalars
from cowsim.workloads.request import AppRequest


def loggops_case(
    workloads: Sequence[Workload],
    machine: Assignments,
    request: AppRequest,
    options: settings.Options,
    folder: Path,
) -> Case:
    """Nothing is shared on it, so each job is a run of its own."""
    folder.mkdir()
    files = [JobFiles.of(folder, f"job{job}", request.out is not None) for job in range(len(workloads))]
    runs = {
        f"Job{job}": RunDescription(
            overrides=settings.user_lines(options.get("set", ())),
            workload={**workload.assignments("*.job"), "*.job.algorithms": request.rules()},
            measurement=files[job].assignments("*.job"),
            fabric={**machine, "*.machine.reduceByteCost": request.reduce_byte_cost()},
            network="cowsim.networks.LogGopsMachine",
        )
        for job, workload in enumerate(workloads)
    }
    jobs = write_jobs(folder / "loggops.ini", runs)
    campaign = run_campaign(
        jobs, folder / "results", settings.kernel_of(options), request.jobs, request.scheduler, progress=False
    )
    for fault in (*campaign.failures, *campaign.deadlocks):
        raise fault.error
    for warning in campaign.warnings:
        logging.getLogger("cowsim").warning("%s", warning)
    found = (job_scalars(ResultFile(file).runs[0], "job") for file in campaign.files)
    outcomes = [job_outcome(*parts, None) for parts in zip(workloads, found, files, strict=True)]
    return Case(
        {"topology": None, "fabric": "loggops", "host": None, "routing": None, "placement": None}, outcomes
    )
