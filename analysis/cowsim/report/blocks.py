"""What a section is made of. All text is plain: it is escaped, and `backticks` mark code."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import matplotlib.figure
import pandas as pd


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str


@dataclass(frozen=True)
class Note:
    """A remark that is set apart: a choice, an assumption, or the cause of a difference."""

    text: str
    title: str = "Note"


@dataclass(frozen=True)
class Claim:
    """A statement checked against the runs. `holds` is None if the runs that it needs are missing."""

    statement: str
    holds: bool | None
    evidence: str = ""


@dataclass(frozen=True)
class Table:
    """Column names carry the units; two levels of them give grouped headings. The index is not shown."""

    frame: pd.DataFrame
    caption: str = ""
    # Cells to draw attention to, as (row, column) positions.
    marked: frozenset[tuple[int, int]] = frozenset()
    folded: bool = False


@dataclass(frozen=True)
class Figure:
    """Shown in the page, and saved as figures/<name>.png and .svg."""

    name: str
    figure: matplotlib.figure.Figure
    caption: str = ""


@dataclass(frozen=True)
class DataFile:
    """A CSV file beside the page. Frames of one name, from any sections, are joined into one file."""

    name: str
    frame: pd.DataFrame
    description: str = ""


@dataclass(frozen=True)
class Headline:
    """A source's main result beside ours: a row of the table that opens the report."""

    source: str
    result: str
    published: str
    ours: str
    fitted: str  # whether a constant was fitted to it


Block = Text | Note | Claim | Table | Figure | DataFile | Headline


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block] = field(default_factory=list)

    @property
    def claims(self) -> list[Claim]:
        return [block for block in self.blocks if isinstance(block, Claim)]

    @property
    def tally(self) -> str:
        """How its claims fare, in words; empty if it has none."""
        tested = [bool(claim.holds) for claim in self.claims if claim.holds is not None]
        untested = len(self.claims) - len(tested)
        parts = [f"{sum(tested)} of {len(tested)} claims hold"] if tested else []
        return ", ".join(parts + ([f"{untested} not tested"] if untested else []))
