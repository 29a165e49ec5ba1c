"""`cowsim app`: how long a program takes on a network."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cowsim.cli import cluster_options as shared
from cowsim.cli.options import Jobs, JsonOutput, Scheduler
from cowsim.cli.output import print_json, print_table
from cowsim.cluster.settings import Options, whole_number
from cowsim.workloads.outcome import PATH_PARTS, Row
from cowsim.workloads.request import AppRequest
from cowsim.workloads.running import save_workload, time_workloads

_WORKLOAD_HELP = (
    "A GOAL file, a SimGrid index, an OTF2 anchor file, COLLECTIVE:ALGORITHM:BYTES or halo:GRID:BYTES:TIME. "
    "Several run at the same time."
)
_SETTING = ("topology", "fabric", "host", "routing", "placement")
_LINKS_SHOWN = 5


def _help(panel: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel=panel)


def _split(values: list[str] | None) -> list[str]:
    """At commas, except in the name of a file."""
    parts = (
        part for value in values or () for part in ([value] if Path(value).exists() else value.split(","))
    )
    return [part.strip() for part in parts if part.strip()]


def _time(seconds: float) -> str:
    scale, unit = next((each for each in ((1, "s"), (1e-3, "ms")) if seconds >= each[0]), (1e-6, "us"))
    return f"{seconds / scale:.6g} {unit}"


def _share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _print_one(case: Row) -> None:
    (job,) = case["jobs"]
    where = ", ".join(f"{key} {case[key]}" for key in _SETTING if case[key])
    print(f"{job['workload']}: {job['ranks']} ranks; {where}")
    ends = case["rank_seconds"]
    rows = [("time", _time(job["seconds"]), f"rank {ends.index(max(ends))} ends last")]
    rows += [
        (
            f"  {part.replace('_', ' ')}",
            _time(round(seconds, 9)),  # each step of a path is rounded up to a picosecond
            f"{_share(seconds, job['seconds'])} of the critical path",
        )
        for part, seconds in job["critical_path"].items()
    ]
    rows.append(("first rank ends", _time(min(ends)), f"rank {ends.index(min(ends))}"))
    if job["slowdown"] is not None:
        rows.append(("alone", _time(job["alone_seconds"]), f"a slowdown of {job['slowdown']:.3f}"))
    for label, kind in (("point to point", "p2p"), ("in collectives", "collective")):
        rows.append((label, f"{job[f'{kind}_messages']:,} messages", f"{job[f'{kind}_bytes']:,} bytes"))
    print_table(["", "", ""], rows)


def _print_several(cases: list[Row]) -> None:
    varied = [key for key in _SETTING if len({case[key] for case in cases}) > 1]
    if same := ", ".join(f"{key} {cases[0][key]}" for key in _SETTING if key not in varied and cases[0][key]):
        print(same)
    rows = [
        {
            "workload": job["workload"],
            "ranks": job["ranks"],
            **{key: case[key] for key in varied},
            "time": _time(job["seconds"]),
            **({"slowdown": job["slowdown"]} if cases[0]["slowdown"] is not None else {}),
            **{
                part.replace("_", " "): _share(job["critical_path"][part], job["seconds"])
                for part in PATH_PARTS
            },
            **({"busiest link": _busiest(case)} if len(cases) > 1 else {}),
        }
        for case in cases
        for job in case["jobs"]
    ]
    print_table(list(rows[0]), (list(row.values()) for row in rows))


def _busiest(case: Row) -> str | None:
    return next(
        (f"{link['from']} to {link['to']}, {link['busy']:.0%}" for link in case["busiest_links"]), None
    )


def _print(cases: list[Row]) -> None:
    if len(cases) > 1 or len(cases[0]["jobs"]) > 1:
        _print_several(cases)
    else:
        _print_one(cases[0])
    if len(cases) == 1 and (links := cases[0]["busiest_links"][:_LINKS_SHOWN]):
        print()
        rows = (
            (each["from"], each["port"], each["to"], f"{each['busy']:.1%}", f"{each['stopped']:.1%}")
            for each in links
        )
        print_table(["busiest links: from", "port", "to", "busy", "held back"], rows)


@shared.with_shared_options
def command(
    workloads: Annotated[list[str], typer.Argument(metavar="WORKLOAD...", help=_WORKLOAD_HELP)],
    on: Annotated[
        list[str] | None, _help("Where", "One switch by default. Repeat it to compare.", "TOPOLOGY")
    ] = None,
    host: Annotated[list[str] | None, _help("Where", "Without it, hosts cost nothing.", "PROFILE")] = None,
    fabric: Annotated[
        list[str] | None, _help("Where", shared.fabric_help("the host profile's, or else infiniband"))
    ] = None,
    routing: Annotated[list[str] | None, _help("Routes", "With commas, to compare.")] = None,
    routes: Annotated[list[Path] | None, _help("Routes", "Take the routes from this CSV file.")] = None,
    placement: Annotated[
        list[str] | None, _help("Where", "in-order (the default), random or a file.")
    ] = None,
    ranks_per_host: Annotated[
        int | None, typer.Option(min=1, help="1 by default.", rich_help_panel="Where")
    ] = None,
    cores: Annotated[int | None, _help("Where", "Of a host; by default, one for each rank.")] = None,
    background: Annotated[str | None, _help("Where", "Uniform traffic of all hosts, as 20%.", "LOAD")] = None,
    background_bytes: Annotated[str | None, _help("Where", "Of its messages; 4096 by default.")] = None,
    loggops: Annotated[
        str | None, _help("Where", "No network, but this model; or `default`.", "L,o,g,G,O,S")
    ] = None,
    baseline: Annotated[str | None, _help("Where", "Add LogGOPS to the comparison.", "L,o,g,G,O,S")] = None,
    ranks: Annotated[
        list[str] | None, _help("Workload", "Of a collective; with commas, of each job.", "N")
    ] = None,
    iterations: Annotated[int | None, _help("Workload", "Of a collective or a halo.")] = None,
    algorithm: Annotated[
        list[str] | None, _help("Workload", "For a trace's collectives: allreduce=ring.", "RULE")
    ] = None,
    eager_limit: Annotated[
        str | None, _help("Workload", "The largest message sent at once.", "BYTES")
    ] = None,
    reduce_ns: Annotated[float | None, _help("Workload", "The time to reduce a byte.")] = None,
    flops: Annotated[float | None, _help("Workload", "A core's speed, for SimGrid; 1e9 by default.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For a report and a timeline.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run nothing: write it for an ini file.")
    ] = None,
    workers: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Time a program, a trace or a collective on a network."""
    options = {**options, "fabric": ",".join(_split(fabric)) or None}
    request = AppRequest(
        on=on or (),
        host=_split(host),
        routing=[*_split(routing), *map(shared.existing_table, routes or ())],
        placement=_split(placement),
        loggops=loggops,
        baseline=baseline,
        ranks=[whole_number("--ranks", count, 1) for count in _split(ranks)],
        iterations=iterations,
        flops=flops,
        algorithm=algorithm or (),
        ranks_per_host=ranks_per_host,
        cores=cores,
        eager_limit=eager_limit,
        reduce_ns=reduce_ns,
        background=background,
        background_bytes=background_bytes,
        out=out,
        jobs=workers,
        scheduler=scheduler,
    )
    if save:
        saved = save_workload(workloads, request, options, save)
        if as_json:
            print_json({"ranks": saved.facts.ranks, "file": str(save)})
        print(f"The {saved.facts.ranks} ranks are in {save}; nothing was run", file=sys.stderr)
        return
    cases = time_workloads(workloads, request, options)
    if as_json:
        print_json(cases if len(cases) > 1 else cases[0])
    else:
        _print(cases)
    if out:
        print(f"Report: {out / 'report.html'}; timeline: {out / 'timeline.json'}", file=sys.stderr)
