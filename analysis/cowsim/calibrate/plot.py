"""Simulated over measured."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cowsim.calibrate.calibration import Calibration, Point
from cowsim.report.style import COLOURS, new_figure, styled


def calibration_figure(calibration: Calibration) -> Figure:
    """Time, throughput and error against size. Dotted lines mark the switch points."""
    figure, (time, rate, error) = new_figure(columns=3)
    points, measurement = calibration.points, calibration.measurement
    _mark(time, points, lambda point: point.measured.seconds * 1e6)
    _mark(rate, points, lambda point: point.measured.mbps)
    _mark(error, points, lambda point: point.error_percent)
    sizes = [point.measured.bytes for point in points]
    time.plot(sizes, [point.simulated.seconds * 1e6 for point in points], color=COLOURS[1], label="simulated")
    rate.plot(sizes, [point.simulated.mbps for point in points], color=COLOURS[1])
    error.axhline(0, color=COLOURS[1])
    time.set(ylabel="time a message (µs)" if measurement.windowed else "one-way time (µs)", yscale="log")
    rate.set(ylabel="throughput (Mbit/s)")
    error.set(ylabel="error of the simulated time (%)")
    for axes in (time, rate, error):
        # Linear below one byte, to show the empty message.
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set(
            xlabel="message size (bytes)", xlim=(0.7 * sizes[0] - 0.5 * (sizes[0] == 0), 1.5 * sizes[-1])
        )
        for protocol in calibration.protocols[1:]:
            axes.axvline(protocol.from_size, color="#777777", linestyle=":", linewidth=1)
    time.legend()
    figure.suptitle(f"{measurement.name}: {measurement.benchmark}", parse_math=False)
    return figure


def _mark(axes: Axes, points: list[Point], value: Callable[[Point], float]) -> None:
    for label, role, marker, colour in (
        ("measured, fitted", (True, False), "s", COLOURS[0]),
        ("measured, held out", (False, True), "o", COLOURS[2]),
        ("measured, warm-up", (False, False), "x", "#999999"),
    ):
        if some := [point for point in points if (point.fitted, point.held_out) == role]:
            sizes = [point.measured.bytes for point in some]
            axes.plot(sizes, list(map(value, some)), marker, color=colour, fillstyle="none", label=label)


def save_plot(calibration: Calibration, file_format: str, path: Path) -> None:
    with styled():
        calibration_figure(calibration).savefig(path, format=file_format)
