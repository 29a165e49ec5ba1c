"""`cowsim reproduce`: run studies and write their report."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cowsim.campaign.locking import holding
from cowsim.cli.options import Jobs, JsonOutput, KernelChoice, Scheduler, Seed
from cowsim.cli.output import print_json, print_table
from cowsim.errors import InputError
from cowsim.heartbeat import doing
from cowsim.kernels import Kernel
from cowsim.studies import PAPER_STUDIES, STUDIES, ReadingChoice, Request, study_name

if TYPE_CHECKING:
    from cowsim.reproduction import Gathered, Written

_PAPER = "paper"
_STUDIES_HELP = f"Any of {', '.join(STUDIES)}; or {_PAPER}, the default, for its figures and tables."
_READING_HELP = (
    "The root, paths and low load, which the paper does not give. With plain or both, the tables show both "
    "readings; plain also gives the figures, the claims and tables.csv."
)
_RUNS_HELP = "Only the runs whose variables meet this condition, as '$switches<=32'."
_FROM_HELP = "Run nothing: draw the results below this folder, such as those of opp_runall."


def command(
    studies: Annotated[list[str] | None, typer.Argument(metavar="[STUDY]...", help=_STUDIES_HELP)] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer topologies and shorter runs.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for report and runs.")] = Path(
        "results"
    ),
    run_filter: Annotated[str, typer.Option("-r", "--runs", metavar="FILTER", help=_RUNS_HELP)] = "",
    source: Annotated[Path | None, typer.Option("--from", metavar="DIR", help=_FROM_HELP)] = None,
    kernel: KernelChoice = Kernel.EMBEDDED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    json_output: JsonOutput = False,
    reading: Annotated[
        ReadingChoice, typer.Option(help=_READING_HELP, case_sensitive=False)
    ] = ReadingChoice.DEFAULT,
) -> None:
    """Run the ITB paper's studies, or others, and write report.html, figures and tables.csv."""
    names = list(dict.fromkeys(name for text in studies or [_PAPER] for name in _study_names(text)))
    if reading is not ReadingChoice.DEFAULT and not set(names) & set(PAPER_STUDIES):
        raise InputError(f"--reading is for the paper's figures and tables, not for {', '.join(names)}")
    if source and (seed or scheduler or run_filter or kernel is not Kernel.EMBEDDED):
        raise InputError("--from runs nothing, so it takes no --seed, --runs, --scheduler or --kernel")
    if out.exists() and not out.is_dir():
        raise InputError("--out must name a folder, and this is a file", out)

    from cowsim.reproduction import read_studies, run_studies, write_studies
    from cowsim.reproduction.gathering import RUNS_FOLDER

    request = Request(quick, kernel, seed, run_filter.strip(), reading)
    with nullcontext() if source else holding(out / RUNS_FOLDER):
        if source:
            with doing(lambda: "reading the results"):
                gathered = read_studies(names, request, source, all_needed=bool(studies))
        else:
            try:
                gathered = run_studies(names, request, out, jobs, scheduler)
            except KeyboardInterrupt:
                print("cowsim: interrupted; repeat the command to run what is missing", file=sys.stderr)
                raise
        for warning in gathered.campaign.warnings:
            print(f"cowsim: warning: {warning}", file=sys.stderr)
        for study in gathered.studies:
            for remark in (*study.plan.not_run, *study.gaps):
                print(f"cowsim: {study.name}: {remark}", file=sys.stderr)
        with doing(lambda: "drawing the report"):
            written = write_studies(gathered, out, jobs)
    (_print_json if json_output else _print_table)(gathered, written, out / "report.html")
    gathered.campaign.check()


def _study_names(text: str) -> tuple[str, ...]:
    return PAPER_STUDIES if text.strip().lower() == _PAPER else (study_name(text),)


def _print_json(gathered: "Gathered", written: "Written", report: Path) -> None:
    campaign = gathered.campaign
    studies = [
        {
            "name": study.name,
            "runs": len(study.results.runs),
            "claims": [vars(claim) for claim in written.sections[study.name].claims],
            "not_run": list(study.plan.not_run),
            "missing": list(study.gaps),
        }
        for study in gathered.studies
    ]
    print_json(
        {
            "report": str(report),
            "files": list(map(str, written.files)),
            "studies": studies,
            "simulated": campaign.simulated,
            "reused": campaign.reused,
            "failed": list(map(str, campaign.failures)),
            "seconds": vars(campaign.timing),
        }
    )


def _print_table(gathered: "Gathered", written: "Written", report: Path) -> None:
    rows = []
    for study in gathered.studies:
        section = written.sections[study.name]
        rows.append((section.title, len(study.results.runs), section.tally))
    print_table(("Study", "Runs", "Findings"), rows)
    for sentence in written.agreement:
        print(sentence)
    campaign = gathered.campaign
    if campaign.files:
        print(f"\n{campaign.simulated} runs simulated and {campaign.reused} reused", end=" ")
        print(f"in {campaign.timing.elapsed:.0f} s; over all workers: {campaign.timing}")
    print(f"\nReport: {report}")
