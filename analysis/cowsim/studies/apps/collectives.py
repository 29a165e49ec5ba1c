"""Collectives on two real machines: a few algorithms are fitted, and the others predicted."""

from dataclasses import replace

import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table, Text
from cowsim.report.style import new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.apps.machines import MACHINES, MARENOSTRUM5, Machine
from cowsim.studies.hosts.fitting import constants_table

GOOD_PERCENT = 25
_WORST_SHOWN = 8
_EXPORTED = ["collective", "algorithm", "nodes", "total_bytes", "workload", "fitted", "median_ns"]


def plan(request: Request) -> StudyPlan:
    return StudyPlan([machine.job(request.quick) for machine in MACHINES])


def median_error(rows: pd.DataFrame, fitted: bool) -> float:
    return float(rows.loc[rows["fitted"] == fitted, "error_percent"].abs().median())


def _figure(machine: Machine, rows: pd.DataFrame) -> Figure:
    by_collective = rows.groupby("collective")
    columns = min(len(by_collective), 4)
    figure, panels = new_figure(-(-len(by_collective) // columns), columns, panel=(3.1, 2.8), sharey=True)
    for panel, (collective, own) in zip(panels, by_collective, strict=False):
        panel.axhspan(1 - GOOD_PERCENT / 100, 1 + GOOD_PERCENT / 100, color="#eeeeee", zorder=0)
        for index, (algorithm, series) in enumerate(own.groupby("algorithm")):
            style = series_style(index)
            for fitted, marks in series.groupby("fitted"):
                ratios = marks["predicted_ns"] / marks["median_ns"]
                face = style["color"] if fitted else "none"
                label = f"{algorithm}{', fitted' if fitted else ''}"
                panel.plot(marks["total_bytes"], ratios, ls="", mfc=face, label=label, **style)
        panel.set(title=str(collective), xlabel="Vector (bytes)", xscale="log", yscale="log", ylim=(0.06, 8))
        panel.set_yticks([0.25, 0.5, 1, 2, 4], ["1/4", "1/2", "1", "2", "4"])
        panel.minorticks_off()
        panel.legend(fontsize="x-small", loc="lower left")
    figure.supylabel("Predicted over measured")
    caption = f"{machine.title}. Filled marks are the fitted rows; the band is {GOOD_PERCENT}% either way."
    return Figure(f"collectives-{machine.profile}", figure, caption)


def _worst(machine: Machine, rows: pd.DataFrame) -> Table:
    predicted = rows[~rows["fitted"]]
    ratio = predicted["predicted_ns"] / predicted["median_ns"]
    worst = predicted.loc[ratio.where(ratio > 1, 1 / ratio).nlargest(_WORST_SHOWN).index]
    frame = worst[["collective", "algorithm", "nodes", "total_bytes"]].assign(
        **{"Measured (us)": worst["median_ns"] / 1e3, "Predicted (us)": worst["predicted_ns"] / 1e3}
    )
    return Table(frame, f"The predicted rows of {machine.title} that are off by the largest factor.")


def _machine_blocks(machine: Machine, results: Results, request: Request) -> list[Block]:
    rows = machine.compared(results)
    if rows.empty:
        return []
    error = median_error(rows, fitted=False)
    evidence = (
        f"It is {error:.1f}% over {(~rows['fitted']).sum()} predicted rows, and "
        f"{median_error(rows, fitted=True):.1f}% over {rows['fitted'].sum()} fitted ones."
    )
    statement = f"On {machine.title}, the median error of the predicted rows is under {GOOD_PERCENT}%."
    constants = constants_table(
        machine.profile, replace(machine.fit(), jobs=[machine.job(request.quick)]), results
    )
    exported = rows[[*_EXPORTED, "predicted_ns", "error_percent"]].round(1)
    return [
        Claim(statement, None if pd.isna(error) else error < GOOD_PERCENT, evidence)
        if machine is MARENOSTRUM5
        else Text(f"The median error on {machine.title}: {evidence[0].lower()}{evidence[1:]}"),
        _figure(machine, rows),
        _worst(machine, rows),
        replace(
            constants, caption=f"The fitted constants; `cowsim refit {machine.profile}` finds them again."
        ),
        DataFile("collectives.csv", exported.assign(machine=machine.profile), "measured and predicted times"),
    ]


def report(results: Results, request: Request) -> Section:
    blocks: list[Block] = [
        Text(
            "The measurements are the medians that the PICO benchmark published (De Sensi and Pasqualoni, "
            "2025), with one rank on each node. `docs/apps-results.md` discusses the worst rows."
        )
    ]
    for machine in MACHINES:
        blocks += _machine_blocks(machine, results, request)
    return Section("Collectives on real machines", blocks)
