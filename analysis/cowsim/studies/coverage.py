"""How often the intervals of steady points hold the true mean, and whether steady points stay put."""

import pandas as pd

from cowsim.report import Block, Claim, DataFile, Figure, Section, Table, Text
from cowsim.report.style import new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.paper.points import STATES, job

_PARTS = ("Saturation", "Points", "Truth", "Sweep")
_CASE = ["pattern", "share"]
_LATENCIES = {"latency": "network latency", "totalLatency": "total latency"}
_TRACE = ["config", "number", "run", "seedset", "version", "kernel", *_CASE, "state", "delivered"]
_MEASURES = [f"{name}{ending}" for name in _LATENCIES for ending in ("", "Ci95")]
_LEAST_COVERED, _MOST_COVERED = 0.9, 0.99
_FEWEST_POINTS = 200
_LARGEST_MOVE = 0.2


def plan(request: Request) -> StudyPlan:
    return StudyPlan([job("coverage", f"Coverage{part}", request) for part in _PARTS])


def report(results: Results, request: Request) -> Section:
    runs = results.wide("monitor")
    runs["state"] = runs["state"].map(STATES)
    part = runs["config"].str.removeprefix("Coverage").str.removesuffix("Quick")
    searches, points, truths, sweep = (runs[part == name] for name in _PARTS)
    blocks: list[Block] = [
        Text(
            "Each load is run with many seed sets, and once for far longer. "
            "An interval covers if it holds the long run's mean."
        )
    ]
    if not (points.empty or truths.empty):
        blocks += _coverage(points, truths)
    if not sweep.empty and sweep["length"].nunique() == 2:
        blocks += _moves(sweep)
    if not searches.empty:
        found = searches[["pattern", "saturation"]].set_axis(
            ["Traffic", "Saturation (flits/ns/host)"], axis=1
        )
        blocks.append(Table(found.round(4), "The loads are shares of these, rounded.", folded=True))
    return Section("Do the intervals and verdicts hold?", blocks)


def _coverage(points: pd.DataFrame, truths: pd.DataFrame) -> list[Block]:
    frame = points[[*_TRACE, *_MEASURES]].merge(
        truths[[*_CASE, *_LATENCIES]], on=_CASE, suffixes=("", "True")
    )
    frame["steady"] = frame["state"] == "steady"
    blocks: list[Block] = []
    steady = int(frame["steady"].sum())
    for name, label in _LATENCIES.items():
        error = (frame[name] - frame[f"{name}True"]).abs()
        frame[f"{name}Covered"] = frame["steady"] & (error <= frame[f"{name}Ci95"])
        covered = int(frame[f"{name}Covered"].sum())
        share = covered / max(steady, 1)
        blocks.append(
            Claim(
                f"The intervals of {label} cover in {_LEAST_COVERED:.0%} to {_MOST_COVERED:.0%} of "
                f"{_FEWEST_POINTS} or more steady points.",
                _LEAST_COVERED <= share <= _MOST_COVERED if steady >= _FEWEST_POINTS else None,
                f"{covered} of {steady}, or {share:.1%}",
            )
        )
    cases = frame.groupby(_CASE, sort=False)
    counts = cases[["steady", "latencyCovered", "totalLatencyCovered"]].sum()
    counts.insert(0, "runs", cases.size())
    headings = ["Traffic", "Share of saturation", "Runs", "Steady", "Network covered", "Total covered"]
    return [
        *blocks,
        Table(counts.reset_index().set_axis(headings, axis=1), "Runs, and the steady ones that cover."),
        DataFile("coverage.csv", frame, "Each run beside the long one, with latencies in ns."),
    ]


def _moves(sweep: pd.DataFrame) -> list[Block]:
    short, long = (sweep[sweep["length"] == length] for length in sorted(sweep["length"].unique()))
    frame = short[[*_TRACE, *_LATENCIES]].merge(
        long[[*_CASE, *_LATENCIES]], on=_CASE, suffixes=("", "Longer")
    )
    moves = [(frame[f"{name}Longer"] / frame[name] - 1).abs() for name in _LATENCIES]
    frame["move"] = pd.concat(moves, axis=1).max(axis=1)
    steady = frame[frame["state"] == "steady"]
    figure, (axes,) = new_figure(panel=(6.4, 3.6))
    for index, (pattern, rows) in enumerate(frame.groupby("pattern", sort=False)):
        ratio, is_steady = rows["totalLatencyLonger"] / rows["totalLatency"], rows["state"] == "steady"
        style = series_style(index)
        axes.plot(rows["share"][is_steady], ratio[is_steady], linestyle="", label=pattern, **style)
        axes.plot(
            rows["share"][~is_steady], ratio[~is_steady], linestyle="", markerfacecolor="white", **style
        )
    axes.axhspan(1 - _LARGEST_MOVE, 1 + _LARGEST_MOVE, color="#f0f0f0", zorder=0)
    axes.set(xlabel="share of saturation", ylabel="total latency, longer run over shorter", yscale="log")
    axes.legend()
    return [
        Claim(
            "No steady point moves by a fifth in a run eight times as long.",
            None if steady.empty else bool(steady["move"].max() < _LARGEST_MOVE),
            f"{len(steady)} of {len(frame)} are steady, and move by at most {steady['move'].max():.1%}",
        ),
        Figure("coverage-moves", figure, "Hollow points are not steady. The band is a fifth either way."),
        DataFile("coverage-moves.csv", frame, "Each point of the sweep beside its longer run."),
    ]
