"""Drawing each study's section, and writing the report around them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from cowsim.campaign.processes import forked_map
from cowsim.errors import CowsimError
from cowsim.report import Block, DataFile, Headline, Note, Section, Table, Text, write_report
from cowsim.report.style import styled
from cowsim.reproduction.gathering import Gathered, StudyRuns
from cowsim.studies import PAPER_STUDIES, Request, load_study
from cowsim.studies.paper import agreement, introduction, readings
from cowsim.studies.paper.metrics import CSV_COLUMNS


@dataclass(frozen=True)
class Written:
    sections: dict[str, Section]  # by study
    files: list[Path]
    agreement: Sequence[str] = ()  # a sentence for each reading of the paper's tables


def write_studies(gathered: Gathered, out: Path, workers: int | None = 1) -> Written:
    if all(study.results.runs.empty for study in gathered.studies):
        gathered.campaign.check()
        reasons = " ".join(reason for study in gathered.studies for reason in study.plan.not_run)
        raise CowsimError(f"nothing was run. {reasons}")
    with styled():
        sections = {study.name: _section(study, gathered.request) for study in gathered.studies}
        of_paper = [section for name, section in sections.items() if name in PAPER_STUDIES]
        rows = agreement.measured_rows(of_paper)
        summary = [
            *_opening_table(sections, agreement.headlines(rows)),
            *(introduction.summary(of_paper, readings.leading(gathered.request)) if of_paper else ()),
            *_circumstances(gathered),
        ]
    # Scripts can count on this file; but one that an earlier command filled is not emptied.
    if not (out / "tables.csv").exists():
        summary.append(DataFile("tables.csv", pd.DataFrame(columns=CSV_COLUMNS)))
    closing = [*([introduction.CHOICES] if of_paper else ()), _time_spent(gathered)]
    only_paper = of_paper and all(name in (*PAPER_STUDIES, "causes") for name in sections)
    title = "In-transit buffers: the paper beside cowsim" if only_paper else "cowsim studies"
    in_parallel = partial(forked_map, workers=workers)
    files = write_report(out, title, [*sections.values(), *closing], summary, in_parallel)
    return Written(sections, files, agreement.sentences(rows))


def _opening_table(sections: dict[str, Section], of_paper: list[Headline]) -> list[Block]:
    others = [block for each in sections.values() for block in each.blocks if isinstance(block, Headline)]
    columns = ["Source", "Headline result", "Published", "cowsim", "Fitted to it"]
    frame = pd.DataFrame(map(astuple, [*of_paper, *others]), columns=columns)
    caption = (
        "Each source beside cowsim. Where a constant was fitted to a figure, agreement is no validation."
    )
    return [] if frame.empty else [Table(frame, caption)]


def _section(study: StudyRuns, request: Request) -> Section:
    notes = [Note(text, "Not run") for text in study.plan.not_run]
    notes += [Note(text, "Runs are missing") for text in study.gaps]
    if study.results.runs.empty:
        return Section(study.name, notes)
    try:
        section = load_study(study.name).report(study.results, request)
    except (LookupError, ValueError, ArithmeticError, CowsimError) as error:
        if not study.gaps:
            raise
        return Section(study.name, [*notes, Note(f"Too few runs are left ({error}).", "Not drawn")])
    return Section(section.title, [*notes, *section.blocks])


def _circumstances(gathered: Gathered) -> list[Block]:
    runs = pd.concat([study.results.runs for study in gathered.studies])
    facts = [f"{len(runs):,} runs"]
    for label, column in (("version", "version"), ("kernel", "kernel"), ("seed set", "seedset")):
        values = runs[column].dropna().convert_dtypes().unique()
        facts += [f"{label} {', '.join(f'`{value}`' for value in values[:10])}"] if len(values) else []
    blocks: list[Block] = [Text(f"Drawn from {'; '.join(facts)}.")]
    if runs["version"].isna().any():
        text = "Runs that `cowsim` did not start, such as those of `opp_runall`, do not record its version."
        blocks.append(Note(text, "Version unknown"))
    if gathered.request.quick:
        text = (
            "These runs are short and few, so a claim near its margin can go either way. "
            "For figures to publish, run `cowsim reproduce` without `--quick`."
        )
        blocks.append(Note(text, "Quick form"))
    incomplete = [study.name for study in gathered.studies if study.gaps]
    if incomplete:
        blocks.append(Note(f"Runs are missing from {', '.join(incomplete)}.", "Incomplete"))
    return blocks


def _time_spent(gathered: Gathered) -> Section:
    campaign = gathered.campaign
    steps = {
        "Simulating": campaign.timing.simulating,
        "Routing, with the rest of the kernel's setup": campaign.timing.routing,
        "Resolving ini and NED": campaign.timing.resolving,
        "Parsing results": campaign.timing.parsing,
    }
    frame = pd.DataFrame({"Step": steps.keys(), "Seconds": [f"{seconds:.1f}" for seconds in steps.values()]})
    text = (
        f"{campaign.simulated:,} runs were simulated in {campaign.timing.elapsed:.0f} s. Another "
        f"{campaign.reused:,} equalled one of those, or were stored from an earlier command."
        if campaign.files
        else "The runs were read from a folder, and none was simulated."
    )
    return Section("Where the time went", [Text(text), Table(frame, "Summed over the workers.")])
