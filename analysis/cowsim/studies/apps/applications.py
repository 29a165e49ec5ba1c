"""The ITB paper's question, for programs: do minimal routes make them end sooner?"""

from pathlib import Path

import pandas as pd

from cowsim.campaign import Job
from cowsim.paths import SIMULATIONS
from cowsim.report import Block, Claim, DataFile, Figure, Section, Table, Text
from cowsim.report.style import new_figure, routing_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan

_FABRICS = {"Myrinet": "Myrinet", "Infiniband": "InfiniBand"}
_SCALARS = ["time", "pathComputing", "pathOverhead", "pathWire", "pathContention"]
_CASE = ["fabric", "switches", "topology", "workload"]
_TRACES = ("hpccg_8", "is_16", "lulesh_27")
_SHORT = ("allreduce:recursive-doubling", "barrier:dissemination")


def plan(request: Request) -> StudyPlan:
    ini = SIMULATIONS / "applications" / "omnetpp.ini"
    return StudyPlan([Job(ini, f"Applications{fabric}{'Quick' * request.quick}") for fabric in _FABRICS])


def _rows(results: Results) -> pd.DataFrame:
    """A row for each job of each run, with `speedup` over UD."""
    scalars = results.scalars[results.scalars["name"].isin(_SCALARS)]
    rows = scalars.pivot(index=["run", "module"], columns="name", values="value").reset_index()
    named = results.parameters[results.parameters["name"].isin(["file", "collective"])]
    named = named.assign(workload=[Path(str(value).strip('"')).stem for value in named["value"]])
    rows = rows.merge(named.loc[named["workload"] != "", ["run", "module", "workload"]])
    rows = rows.merge(results.runs[["run", "config", "switches", "topology", "routing"]])
    rows["fabric"] = rows["config"].str.removeprefix("Applications").str.removesuffix("Quick").map(_FABRICS)
    baseline = rows.loc[rows["routing"] == "UD", [*_CASE, "time"]].rename(columns={"time": "ud_time"})
    rows = rows.merge(baseline)
    rows["speedup"] = rows["ud_time"] / rows["time"]
    return rows.sort_values(["module", *_CASE, "routing"])[[*_CASE, "routing", *_SCALARS, "speedup"]]


def _figure(rivals: pd.DataFrame) -> Figure:
    largest = rivals[rivals["switches"] == rivals["switches"].max()]
    figure, panels = new_figure(1, largest["fabric"].nunique(), panel=(4.6, 3.8), sharex=True, sharey=True)
    for panel, (fabric, own) in zip(panels, largest.groupby("fabric", sort=False), strict=True):
        panel.axvline(1, color="#777777")
        for routing, marks in own.groupby("routing"):
            panel.plot(
                marks["speedup"], marks["workload"], ls="", label=routing, **routing_style(str(routing))
            )
        panel.set(title=f"{fabric}, {own['switches'].max()} switches", xlabel="UD's time over this routing's")
        panel.legend()
    return Figure("applications", figure, "A mark for each network. To the right of 1, a program is faster.")


def _table(fabric: str, rivals: pd.DataFrame) -> Table:
    means = rivals.pivot_table("speedup", "workload", ["routing", "switches"], sort=False).sort_index(axis=1)
    frame = means.round(2).rename(columns="{} switches".format, level="switches").reset_index()
    return Table(frame, f"On {fabric}: UD's time over the routing's, as the mean over the networks.")


def _claim(
    statement: str, speedups: "pd.Series[float]", least: float = 0, most: float = float("inf")
) -> Claim:
    if speedups.empty:
        return Claim(statement, None)
    evidence = f"UD's time over theirs is {speedups.min():.2f} to {speedups.max():.2f}."
    return Claim(statement, bool(speedups.between(least, most).all()), evidence)


def _claims(rivals: pd.DataFrame) -> list[Block]:
    means = rivals.groupby(["fabric", "routing", "switches", "workload"])["speedup"].mean().reset_index()

    def of(fabric: str, routing: str, workloads: tuple[str, ...], sizes: str) -> "pd.Series[float]":
        chosen = means[(means["fabric"] == fabric) & (means["routing"] == routing)].query(sizes)
        return chosen.loc[chosen["workload"].isin(workloads), "speedup"]

    alltoalls = of("Myrinet", "UD_ITB", ("alltoall:linear", "alltoall:pairwise"), "switches >= 32")
    return [
        _claim("On Myrinet, from 32 switches on, ITBs make alltoalls faster.", alltoalls, least=1),
        _claim(
            "On 8 switches they make collectives of a few bytes slower.",
            of("Myrinet", "UD_ITB", _SHORT, "switches == 8"),
            most=1,
        ),
        _claim(
            "The three traces gain at most a third, and lose at most 5%.",
            of("Myrinet", "UD_ITB", _TRACES, "switches > 0"),
            0.95,
            4 / 3,
        ),
        _claim(
            "On InfiniBand, ITBs make collectives of a few bytes slower at every size.",
            of("InfiniBand", "UD_ITB", _SHORT, "switches > 0"),
            most=1,
        ),
        _claim("Lanes do not.", of("InfiniBand", "DFSSSP", _SHORT, "switches > 0"), least=0.98),
    ]


def report(results: Results, request: Request) -> Section:
    rows = _rows(results)
    rivals = rows[rows["routing"] != "UD"]
    blocks: list[Block] = [
        Text(
            "Three recorded programs and seven collectives run one at a time on the paper's random networks, "
            "with ranks placed at random. The collectives use every host. Hosts cost nothing, so these are "
            "the largest effects that a routing can have. DFSSSP takes minimal routes on virtual lanes."
        ),
        _figure(rivals),
        *(_table(str(fabric), own) for fabric, own in rivals.groupby("fabric", sort=False)),
        *_claims(rivals),
        DataFile("applications.csv", rows, "Each program's time and critical path, in seconds."),
    ]
    return Section("Do in-transit buffers make programs faster?", blocks)
