"""`cowsim run`: the runs of an ini file's configuration."""

import logging
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cowsim.campaign import Campaign, Job, plan_runs, run_campaign
from cowsim.cli.options import Jobs, JsonOutput, KernelChoice, Scheduler
from cowsim.cli.output import print_json
from cowsim.cluster.settings import LARGEST_SEED, run_overrides
from cowsim.ini.runs import run_listing
from cowsim.kernels import Kernel


class Query(StrEnum):
    RUNS = "runs"
    NUMRUNS = "numruns"
    RUNNUMBERS = "runnumbers"


def _answer(query: Query, job: Job, kernel: Kernel, libraries: list[Path], as_json: bool) -> None:
    runs = [planned.run for planned in plan_runs([job], kernel, libraries)]
    if query == Query.NUMRUNS:
        print(len(runs))
    elif query == Query.RUNNUMBERS:
        numbers = [run.number for run in runs]
        print(numbers if as_json else " ".join(map(str, numbers)))
    elif as_json:
        print_json(
            [{"run": run.number, "repetition": run.repetition, "itervars": run.itervars} for run in runs]
        )
    else:
        sys.stdout.write(run_listing(runs))


def _report(campaign: Campaign, out: Path, as_json: bool) -> None:
    for warning in campaign.warnings:
        logging.getLogger("cowsim").warning("%s", warning)
    if campaign.outdated:
        logging.getLogger("cowsim").warning(
            "%s still holds %d files of this configuration from earlier settings, such as %s",
            *(out, len(campaign.outdated), campaign.outdated[0].name),
        )
    if as_json:
        faults = {"failures": campaign.failures, "deadlocks": campaign.deadlocks}
        print_json(
            {
                "files": list(map(str, campaign.files)),
                "outdated": list(map(str, campaign.outdated)),
                "simulated": campaign.simulated,
                "reused": campaign.reused,
                **{key: [{"run": f.number, "cause": str(f.error)} for f in of] for key, of in faults.items()},
                "seconds": asdict(campaign.timing),
            }
        )
    elif campaign.files:
        print(f"Results are in {out}: {campaign.simulated} simulated, {campaign.reused} reused")
        print(f"{campaign.timing.elapsed:.1f} s in all; over all workers: {campaign.timing}")


def command(
    ini: Annotated[Path, typer.Argument(help="An OMNeT++ ini file.")],
    config: Annotated[str, typer.Option("-c", "--config", help="The configuration.")] = "General",
    run_filter: Annotated[str, typer.Option("-r", "--runs", help="As 0,3..5 or '$load<0.01'.")] = "",
    query: Annotated[Query | None, typer.Option("-q", "--query", help="List runs, and run none.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for the result files.")] = Path("results"),
    kernel: KernelChoice = Kernel.EMBEDDED,
    workers: Jobs = None,
    scheduler: Scheduler = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=LARGEST_SEED, help="Use the seed set SEED + repetition.")
    ] = None,
    ned_path: Annotated[list[Path] | None, typer.Option("-n", "--ned-path", help="Add a NED folder.")] = None,
    libraries: Annotated[
        list[Path] | None, typer.Option("-l", "--library", help="Load a library under OMNeT++.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An ini line that comes first.")
    ] = None,
    as_json: JsonOutput = False,
) -> None:
    """Run a configuration of an ini file. Runs whose results are stored in the folder are not repeated."""
    job = Job(ini, config, run_filter, run_overrides(settings or (), seed))
    if query:
        _answer(query, job, kernel, libraries or [], as_json)
        return
    try:
        campaign = run_campaign([job], out, kernel, workers, scheduler, True, libraries or (), ned_path or ())
    except KeyboardInterrupt:
        print("cowsim: interrupted; repeat the command to run what is missing", file=sys.stderr)
        raise
    campaign.check_any_run(job)
    _report(campaign, out, as_json)
    campaign.check()
