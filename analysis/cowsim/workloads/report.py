"""The page, tables and timelines of `cowsim app --out`."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from cowsim.campaign import holding
from cowsim.outputs import refuse_overwriting, write_together
from cowsim.report import Block, DataFile, Figure, Note, Section, Table, Text, write_report
from cowsim.report.style import COLOURS, new_figure, series_style, styled
from cowsim.workloads.outcome import BUSIEST_SHOWN, PATH_PARTS, Case, JobOutcome

_TABLES = ("jobs.csv", "ranks.csv", "links.csv")
_MOST_CURVES = 8
_MOST_MARKS = 128


def _labelled(cases: Sequence[Case]) -> list[tuple[str, Case, JobOutcome]]:
    """A label has only what tells a job from the others."""
    varied = [key for key in cases[0].setting if len({case.setting[key] for case in cases}) > 1]
    labelled = []
    for case in cases:
        for number, job in enumerate(case.jobs):
            parts = [Path(str(case.setting[key])).name for key in varied if case.setting[key]]
            name = Path(job.summary["workload"]).name
            parts += [f"job {number}: {name}"] if len(case.jobs) > 1 else []
            labelled.append((", ".join(parts) or name, case, job))
    return labelled


def _plain(label: str) -> str:
    """matplotlib reads dollars as mathematics, and leaves `_name` out of a legend."""
    return label.encode(errors="replace").decode().replace("$", r"\$").lstrip("_")


def _path_figure(labels: Sequence[str], jobs: Sequence[JobOutcome]) -> Figure:
    figure, (panel,) = new_figure(panel=(8, 1.4 + 0.3 * len(jobs)))
    parts = 1e3 * pd.DataFrame([job.summary["critical_path"] for job in jobs])
    starts = parts.cumsum(axis="columns") - parts
    for colour, part in zip((COLOURS[0], COLOURS[5], COLOURS[1], COLOURS[2]), PATH_PARTS, strict=True):
        panel.barh(parts.index, parts[part], left=starts[part], color=colour, label=part.replace("_", " "))
    panel.set_yticks(parts.index, list(map(_plain, labels)))
    panel.set(xlabel="Time (ms)")
    panel.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=4)
    return Figure("critical-path", figure, "How the longest chain of dependencies was spent.")


def _rank_figure(labels: Sequence[str], jobs: Sequence[JobOutcome]) -> Figure:
    figure, (panel,) = new_figure(panel=(8, 3))
    for index, (label, job) in enumerate(zip(labels[:_MOST_CURVES], jobs, strict=False)):
        style = series_style(index)
        if len(job.rank_seconds) > _MOST_MARKS:
            del style["marker"]
        panel.plot([1e3 * seconds for seconds in job.rank_seconds], label=_plain(label), **style)
    panel.set(xlabel="Rank", ylabel="Ends after (ms)", ylim=(0, None))
    panel.legend(fontsize="small")
    return Figure("ranks", figure, f"When each rank ends, for up to {_MOST_CURVES} cases. ranks.csv has all.")


def _blocks(cases: Sequence[Case], timelines: Sequence[str]) -> tuple[list[Block], list[Section]]:
    labelled = _labelled(cases)
    labels, jobs = [label for label, _, _ in labelled], [job for _, _, job in labelled]
    rows = pd.DataFrame(
        {
            "case": label,
            **case.setting,
            **{key: value for key, value in job.summary.items() if not isinstance(value, dict)},
            **{f"{part}_seconds": seconds for part, seconds in job.summary["critical_path"].items()},
            "timeline": timeline,
        }
        for (label, case, job), timeline in zip(labelled, timelines, strict=True)
    )
    rows["Time (ms)"] = 1e3 * rows["seconds"]
    shown = ["workload", "ranks", *cases[0].setting, "Time (ms)", "slowdown", "timeline"]
    summary: list[Block] = [
        Table(rows[shown].dropna(axis="columns", how="all"), "A slowdown is against the same job alone."),
        Text("Open a timeline in Perfetto: it has a track for each rank, and an arrow for each message."),
        DataFile("jobs.csv", rows.drop(columns="Time (ms)"), "A row for each job of each case."),
    ]
    for job in cases[0].jobs:
        for key, title in (("unmodelled_calls", "Not modelled"), ("approximated_calls", "Approximated")):
            if calls := ", ".join(f"{count} x {call}" for call, count in job.summary[key].items()):
                summary.append(Note(f"{job.summary['workload']}: {calls}.", title))
    ranks = pd.concat(
        pd.DataFrame(
            {
                "case": label,
                "rank": range(len(job.rank_seconds)),
                "host": job.rank_hosts,
                "seconds": job.rank_seconds,
            }
        )
        for label, job in zip(labels, jobs, strict=True)
    )
    firsts = [(label, case) for label, case, job in labelled if job is case.jobs[0]]
    links = pd.DataFrame(
        [
            {"case": label.partition("job 0: ")[0].strip(", "), **link}
            for label, case in firsts
            for link in case.links
        ],
        columns=["case", "from", "port", "to", "busy", "stopped"],
    )
    caption = "The share of the run in which a link sent, and in which the far end held it back."
    busiest = (
        Text("No link was used.")
        if links.empty
        else Table(links.groupby("case").head(BUSIEST_SHOWN), caption)
    )
    return summary, [
        Section("Critical path", [_path_figure(labels, jobs)]),
        Section("Ranks", [_rank_figure(labels, jobs), DataFile("ranks.csv", ranks)]),
        Section("Busiest links", [busiest, DataFile("links.csv", links)]),
    ]


def write_app_report(cases: Sequence[Case], out: Path, inputs: Sequence[object]) -> None:
    sources = [job.timeline for case in cases for job in case.jobs if job.timeline]
    names = ["timeline.json", *(f"timeline-{number}.json" for number in range(2, len(sources) + 1))]
    refuse_overwriting(inputs, [("--out", out / name) for name in (*names, *_TABLES)])
    with styled():
        summary, sections = _blocks(cases, names)
    with holding(out):  # or the report could be one command's, and the timelines another's
        write_report(out, "How long the program takes", sections, summary)
        write_together(
            {out / name: partial(shutil.copyfile, file) for name, file in zip(names, sources, strict=True)}
        )
