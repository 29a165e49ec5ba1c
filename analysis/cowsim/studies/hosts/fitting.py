"""Fitting the constants of an ini file, by least squares over simulations."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cowsim.campaign import Job, run_campaign
from cowsim.errors import InputError
from cowsim.heartbeat import doing
from cowsim.ini.description import (
    Verbatim,
)
from cowsim.ini.writing import ini_lines
from cowsim.report import Table
from cowsim.results import Results
from cowsim.studies.hosts.comparison import Point, worst_error

_STEP = 0.02  # wide enough for a difference to rise above the roughness of a packet simulation
_SECONDS_WORTH_WORKERS = 0.2
_MOST_STEPS = 15

_PointsAt = Callable[[Sequence[float]], Sequence[Point]]


@dataclass(frozen=True)
class Constant:
    key: str  # as the ini file spells it
    unit: str
    meaning: str
    fitted_to: str


def _relative_errors(points: Sequence[Point]) -> list[float]:
    return [point.error_percent for point in points]


@dataclass(frozen=True)
class Fit:
    constants: Sequence[Constant]
    jobs: Sequence[Job]
    points: Callable[[Results], Sequence[Point]]  # those that are fitted, from the runs of `jobs`
    misses: Callable[[Sequence[Point]], Sequence[float]] = _relative_errors
    poor_percent: float = 20  # a larger miss of any point draws a warning
    nearly_linear: bool = False  # in the constants, so that a few simulations are enough


@dataclass(frozen=True)
class Fitted:
    settings: dict[str, str]  # ini key -> value with its unit
    points: Sequence[Point]
    warnings: Sequence[str]


def _in_force(results: Results, constant: Constant, config: str) -> str:
    lines = results.config[results.config["run"].isin(results.runs["run"][results.runs["config"] == config])]
    return str(lines["value"][lines["key"] == constant.key].to_list()[0])


def constants_table(study: str, fit: Fit, results: Results) -> Table:
    frame = pd.DataFrame(
        {
            "Constant": constant.key,
            "Value": _in_force(results, constant, fit.jobs[0].config),
            "Meaning": constant.meaning,
            "Fitted to": constant.fitted_to,
        }
        for constant in fit.constants
    )
    caption = (
        f"The fitted constants; `cowsim refit {study}` finds them again. All others are assumed, and are in "
        f"`simulations/{study}/omnetpp.ini` and the NED files."
    )
    return Table(frame, caption)


def _first_guess(results: Results, constant: Constant, config: str) -> float:
    text = _in_force(results, constant, config)
    number = pd.to_numeric(text.removesuffix(constant.unit), errors="coerce")
    if not (text.endswith(constant.unit) and number > 0):
        raise InputError(
            f"{constant.key} is fitted, and must start above 0 and in {constant.unit}, not at {text}"
        )
    return float(number)


def _tangent(points_at: _PointsAt, origin: Sequence[float]) -> _PointsAt:
    """Gives points without simulating, from one simulation at the origin and one for each constant."""
    points = points_at(origin)
    start = np.array([point.simulated for point in points])
    steps = np.array(origin) + _STEP * np.eye(len(origin))
    slopes = np.array([[point.simulated for point in points_at(step)] - start for step in steps]) / _STEP

    def estimated(factors: Sequence[float]) -> Sequence[Point]:
        values = np.maximum(start + (np.array(factors) - origin) @ slopes, start / 100)
        return [replace(point, simulated=value) for point, value in zip(points, values, strict=True)]

    return estimated


def _solve(fit: Fit, points_at: _PointsAt) -> Any:
    """scipy's result, in factors on the first guesses."""
    from scipy.optimize import least_squares

    def search(model: _PointsAt, start: Sequence[float], **options: Any) -> Any:
        return least_squares(lambda factors: fit.misses(model(factors)), start, bounds=(0, 1000), **options)

    factors = [1.0] * len(fit.constants)
    if not fit.nearly_linear:
        return search(points_at, factors, diff_step=[_STEP] * len(factors), xtol=1e-3, max_nfev=_MOST_STEPS)
    for _ in range(_MOST_STEPS):
        solution = search(_tangent(points_at, factors), factors)
        if np.allclose(solution.x, factors, atol=_STEP):
            break
        factors = solution.x
    return solution


def refit(
    fit: Fit, overrides: Sequence[str] = (), workers: int | None = None, scheduler: str | None = None
) -> Fitted:
    """Starts from the ini file. `overrides` change its assumptions, or the first guess of a constant."""
    warnings: list[str] = []
    seconds: list[float] = []  # of each set of constants that has been tried
    with (
        tempfile.TemporaryDirectory(prefix="cowsim-") as folder,
        doing(lambda: f"fitting, {len(seconds)} sets of constants tried"),
    ):

        def simulate(settings: dict[str, str]) -> Results:
            lines = [*ini_lines({key: Verbatim(value) for key, value in settings.items()}), *overrides]
            jobs = [replace(job, overrides=(*lines, *job.overrides)) for job in fit.jobs]
            is_brief = not seconds or seconds[0] < _SECONDS_WORTH_WORKERS
            at_once = workers or (1 if is_brief else None)
            campaign = run_campaign(jobs, Path(folder), workers=at_once, scheduler=scheduler, progress=False)
            campaign.check()
            seconds.append(campaign.timing.simulating)
            warnings.extend(() if settings else campaign.warnings)
            return campaign.load()

        unfitted = simulate({})
        guesses = [_first_guess(unfitted, constant, fit.jobs[0].config) for constant in fit.constants]

        def points(results: Results) -> Sequence[Point]:
            try:
                return fit.points(results)
            except LookupError:
                raise InputError(
                    "with these settings the runs do not measure every published point; "
                    "leave their sizes and their length as they are"
                ) from None

        def scaled(factors: Iterable[float], digits: int = 6) -> dict[str, str]:
            parts = zip(fit.constants, guesses, factors, strict=True)
            return {each.key: f"{guess * factor:.{digits}g}{each.unit}" for each, guess, factor in parts}

        solution = _solve(fit, lambda factors: points(simulate(scaled(factors))))
        for constant, effects in zip(fit.constants, solution.jac.T, strict=True):
            if not effects.any():
                warnings.append(f"{constant.key} is not fitted: near this value it moves no point")
        settings = scaled(solution.x, digits=3)
        found = points(simulate(settings))
        if (worst := worst_error(found)) > fit.poor_percent:
            warnings.append(f"the fit misses a point by {worst:.0f}%; try other first guesses or assumptions")
        return Fitted(settings, found, warnings)
