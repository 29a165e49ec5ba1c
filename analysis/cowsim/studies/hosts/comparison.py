"""Published figures beside simulated ones, each marked as fitted or predicted."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd
from matplotlib.axes import Axes

from cowsim.report import Block, DataFile, Headline, Table
from cowsim.report.style import COLOURS


@dataclass(frozen=True)
class Point:
    quantity: str
    unit: str
    published: float
    simulated: float
    fitted: bool  # whether a constant was fitted to it

    @property
    def error_percent(self) -> float:
        return 100 * (self.simulated / self.published - 1)


def worst_error(points: Sequence[Point]) -> float:
    return max(abs(point.error_percent) for point in points)


def headline(source: str, *points: Point) -> Headline:
    fitted = [point.fitted for point in points]
    return Headline(
        source,
        "; ".join(f"{point.quantity} ({point.unit})" for point in points),
        "; ".join(f"{point.published:g}" for point in points),
        "; ".join(f"{point.simulated:.3g}" for point in points),
        "; ".join("yes" if each else "no" for each in fitted)
        if len(set(fitted)) > 1
        else "yes"
        if fitted[0]
        else "no",
    )


def comparison(study: str, points: Sequence[Point], caption: str) -> list[Block]:
    """A table, and its rows for hosts.csv."""
    shown = pd.DataFrame(
        {
            "Quantity": f"{point.quantity} ({point.unit})",
            "Published": f"{point.published:g}",
            "Simulated": f"{point.simulated:.{2 if point.published < 10 else 1}f}",
            "Error (%)": f"{point.error_percent:+.1f}",
            "Role": "fitted" if point.fitted else "predicted",
        }
        for point in points
    )
    data = pd.DataFrame(
        {"study": study, **asdict(point), "error_percent": point.error_percent} for point in points
    )
    return [Table(shown, caption), DataFile("hosts.csv", data.round(4), "published and simulated figures")]


def draw_published(axes: Axes, marks: Sequence[tuple[float, float, bool]]) -> None:
    """Marks of x, y and whether it was fitted. Fitted ones are filled."""
    for fitted, label, face in (
        (True, "published, fitted", COLOURS[0]),
        (False, "published, not fitted", "none"),
    ):
        chosen = [(x, y) for x, y, was_fitted in marks if was_fitted == fitted]
        if chosen:
            xs, ys = zip(*chosen, strict=True)
            axes.plot(
                xs, ys, "o", color=COLOURS[0], markerfacecolor=face, markersize=5, label=label, zorder=3
            )
