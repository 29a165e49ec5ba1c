"""Fitting a profile on alternate sizes, and checking it by simulation on the rest."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cowsim.calibrate.caveats import caveats_of
from cowsim.calibrate.fit import Fit, fit_segments
from cowsim.calibrate.measurement import Measurement
from cowsim.calibrate.profile import Benchmark, Protocol, profile_text
from cowsim.campaign import Job, run_campaign
from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.ini.description import (
    IniValue,
)
from cowsim.ini.writing import ini_lines
from cowsim.kernels import Kernel
from cowsim.netpipe import Row
from cowsim.resultfile import ResultFile

MOST_SIMULATED_BYTES = 256 * 2**30
_POOR_FIT_PERCENT = 10


@dataclass(frozen=True)
class Point:
    measured: Row
    simulated: Row
    fitted: bool
    held_out: bool
    """A row of the warm-up is neither."""

    @property
    def error_percent(self) -> float:
        return 100 * (self.simulated.seconds / self.measured.seconds - 1)


@dataclass(frozen=True)
class Calibration:
    measurement: Measurement
    fit: Fit
    protocols: list[Protocol]
    profile: str
    """The text of the ini file."""
    points: list[Point]
    caveats: dict[str, str]
    remarks: list[str]

    @property
    def link_mbps(self) -> float | None:
        return None if "bandwidth" in self.caveats else 8 / self.fit.link_byte_time / 1e6

    def error_percent(self, percentile: float) -> float | None:
        """Of the simulated time, in absolute value, over the rows that were held out of the fit."""
        errors = [abs(point.error_percent) for point in self.points if point.held_out]
        return float(np.percentile(errors, percentile)) if errors else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "benchmark": self.measurement.benchmark,
            "rows": len(self.points),
            "latency_us": self.measurement.latency_us,
            "peak_mbps": self.measurement.peak_mbps,
            "median_error_percent": self.error_percent(50),
            "p90_error_percent": self.error_percent(90),
            "max_error_percent": self.error_percent(100),
            "fitted_rows": sum(point.fitted for point in self.points),
            "held_out_rows": sum(point.held_out for point in self.points),
            "link_mbps": self.link_mbps,
            "switch_points": [protocol.from_size for protocol in self.protocols[1:]],
            "protocols": [
                {"from_bytes": size, "overhead_us": overhead * 1e6, "byte_ns": byte_time * 1e9}
                for size, overhead, byte_time in self.protocols
            ],
            "not_determined": self.caveats,
            "remarks": self.remarks,
            "points": [
                {
                    "bytes": point.measured.bytes,
                    "measured_us": point.measured.seconds * 1e6,
                    "simulated_us": point.simulated.seconds * 1e6,
                    "error_percent": point.error_percent,
                    "fitted": point.fitted,
                    "held_out": point.held_out,
                }
                for point in self.points
            ],
        }


def calibrate(
    measurement: Measurement, kernel: Kernel = Kernel.EMBEDDED, all_sizes: bool = False, seed: int = 0
) -> Calibration:
    """With `all_sizes` nothing is held out, so there is no error to report."""
    rows, numbers = measurement.rows, measurement.size_numbers()
    benchmark = Benchmark.of(measurement)
    if sum({row.bytes for row in rows}) * (benchmark.window or 2) > MOST_SIMULATED_BYTES:
        cause = f"simulating these sizes would send more than the limit of {MOST_SIMULATED_BYTES >> 30} GiB"
        raise InputError(cause, measurement.file)

    warm_up = measurement.warm_up_rows()
    steady = range(warm_up, len(rows))
    chosen = [place for place in steady if all_sizes or (numbers[place] - numbers[warm_up]) % 2 == 0]
    fit = fit_segments([rows[at] for at in chosen], [numbers[at] for at in chosen], benchmark.least_fixed)
    protocols = benchmark.protocols(fit)
    caveats = caveats_of(rows[warm_up:], numbers[-1] - numbers[warm_up] + 1, measurement.windowed)
    profile = profile_text(measurement, protocols, fit.link_byte_time, caveats)

    simulated, fitted = _simulate(profile, rows, measurement.windowed, kernel, seed), set(chosen)
    points = [
        Point(row, simulated[place], place in fitted, place in steady and place not in fitted)
        for place, row in enumerate(rows)
    ]
    remarks = list(measurement.remarks)
    if warm_up:
        remarks.append(
            f"The first {warm_up} row(s) took longer than larger messages, as in a warm-up; they count "
            "neither in the fit nor in its error."
        )
    if np.median([abs(point.error_percent) for point in points[warm_up:]]) > _POOR_FIT_PERCENT:
        remarks.append(
            f"The profile fits poorly: it is over {_POOR_FIT_PERCENT}% off at half of the sizes. "
            "The plot shows whether the times are noisy, or fall as the size grows."
        )
    return Calibration(measurement, fit, protocols, profile, points, caveats, remarks)


def _simulate(profile: str, rows: Sequence[Row], windowed: bool, kernel: Kernel, seed: int) -> list[Row]:
    """Runs the benchmark at the measured sizes. An empty message is sent as one byte."""
    sizes = [max(row.bytes, 1) for row in rows]
    benchmark: dict[str, IniValue] = {
        "seed-set": seed,
        "**.app[0].sizes": " ".join(map(str, sorted(set(sizes)))),
    }
    if windowed:
        benchmark["**.app[0].typename"] = "WindowApp"
    else:
        # The model has no noise and no warm-up, so one round tells all.
        benchmark |= {"**.app[0].warmupRounds": 0, "**.app[0].rounds": 1}
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        job = Job(Path(folder, "profile.ini"), overrides=ini_lines(benchmark))
        write_text(job.ini, profile)
        campaign = run_campaign([job], Path(folder, "results"), kernel, progress=False)
        campaign.check()
        scalars = ResultFile(campaign.files[0]).runs[0].scalars_of("node[0].app[0]")
    name = "messageTime" if windowed else "oneWayTime"
    return [Row(row.bytes, scalars[f"{name}[{size}]"]) for row, size in zip(rows, sizes, strict=True)]
