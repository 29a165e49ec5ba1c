"""What stands above the links of an edge list: titles, counts and headings."""

import re
from collections import Counter

from cowsim.topology.draft import Draft, is_whole_number
from cowsim.topology.formats.headings import Columns, by_choice, by_headings, plain_side
from cowsim.topology.formats.rows import Row, Sheet, number_in

_MOST_TITLES = 4
_UNIT = re.compile(r"[(\[][^\d,]*[)\]]|-?")
_ROW_NUMBERS = ("", "id", "no", "nr", "index", "row", "cable", "link", "edge")


class Preamble:
    """Takes itself off the top of `sheet.rows`."""

    def __init__(self, sheet: Sheet, draft: Draft) -> None:
        self.rows, self.draft = sheet.rows, draft
        self.counts: list[int] = []
        """Of switches or links, as the file states them."""
        chosen, heading = None, None
        if draft.choices.columns is not None:
            chosen, heading = by_choice(draft.choices.columns, [row.cells for row in self._top()])
        found = self._take_headings(heading)
        if heading is None and found is None:
            self._drop_titles()
            found = self._commented_headings(sheet.comments)
        self.columns = chosen or found or Columns()
        if heading is None and found is None and len(self.rows) > 1:
            self._judge_first_row()

    def _top(self) -> list[Row]:
        return self.rows[: _MOST_TITLES + 1]

    def _take_headings(self, named: int | None) -> Columns | None:
        for place, row in enumerate(self._top()):
            columns = by_headings(row.cells)
            if place == named or (named is None and columns and self._heads(columns, place)):
                for title in self.rows[:place]:
                    self._pass_over(title)
                if columns and not columns.certain:
                    self.draft.warn(f"took {' '.join(row.cells)[:40]!r} for headings", row.line)
                # Sheets that were pasted together repeat their headings.
                headings = _folded(row)
                self.rows[:] = [other for other in self.rows[place:] if _folded(other) != headings]
                self._drop_units()
                return columns
        return None

    def _drop_units(self) -> None:
        if self.rows and all(map(_UNIT.fullmatch, self.rows[0].cells)):
            self.draft.warn("took this row for units, and ignored them", self.rows.pop(0).line)

    def _heads(self, columns: Columns, place: int) -> bool:
        row, below = self.rows[place], self.rows[place + 1 :]
        if any(_may_be_link(above, self.rows[place:], columns.ends) for above in self.rows[:place]):
            return False
        if columns.certain:
            return True
        if not below or _may_be_link(row, below, columns.ends):
            return False
        return _ends(row, columns.ends) in (["u", "v"], ["i", "j"]) or not _is_like(row, below, columns.ends)

    def _commented_headings(self, comments: list[Row]) -> Columns | None:
        for comment in reversed(comments) if self.rows else ():
            columns = by_headings(comment.cells)
            if columns and comment.line < self.rows[0].line and len(comment.cells) == len(self.rows[0].cells):
                return columns
        return None

    def _pass_over(self, row: Row) -> None:
        if len(row.cells) == 1 and is_whole_number(row.cells[0]):
            self.counts.append(int(row.cells[0]))
        else:
            self.draft.warn(f"took {' '.join(row.cells)[:40]!r} for a title", row.line)

    def _drop_titles(self) -> None:
        widths = Counter(len(row.cells) for row in reversed(self.rows))
        usual = widths.most_common(1)[0][0] if self.rows else 0
        for _ in range(_MOST_TITLES if usual > 1 else 0):
            if len(self.rows[0].cells) == usual or _may_be_link(self.rows[0], self.rows[1:], (0, 1)):
                return
            self._pass_over(self.rows.pop(0))

    def _judge_first_row(self) -> None:
        """It may be a link, the counts, or headings of which no word is known."""
        (first, *below), ends, draft = self.rows, self.columns.ends, self.draft
        names = {name for row in below for name in _ends(row, ends)}
        shown, settled = repr(" ".join(first.cells)[:40]), bool(draft.choices.given())
        if first.cells in ([str(len(names)), str(len(below))], [str(len(names))] * 2 + [str(len(below))]):
            draft.warn(
                "took this row for the numbers of switches and links; if it is a link, move it down",
                first.line,
            )
            self.counts = [len(names), len(below)]
            del self.rows[0]
        elif not settled and _is_numbered_title(_ends(first, ends), names):
            cause = f"{shown} may be a title, as all other switches are numbers"
            draft.refuse(f"{cause}; put # before it, or give --format edgelist if it is a link", first.line)
        elif _may_be_link(first, below, ends) or len(first.cells) <= max(ends):
            if not settled and _may_be_counts(first, names, len(below)):
                cause = f"{shown} may be a link, or count the switches and links"
                draft.refuse(
                    f"{cause}; delete the row, or give --format edgelist if it is a link", first.line
                )
        elif not settled and any(plain_side(cell) is not None for cell in first.cells):
            cause = "these headings name only one end of a link; expected source and target"
            draft.refuse(f"{cause}, or --columns to say which they are", first.line)
        elif _is_like(first, below, ends):
            draft.warn(f"took {shown} for a link, though no other leads to it", first.line)
        elif draft.choices.columns is not None or all(number_in(name) is not None for name in names):
            draft.warn(f"took {shown} for headings", first.line)
            if draft.choices.columns is None:
                self.columns = self._under_unknown_headings(first)
            del self.rows[0]
        elif not settled and len(names) < 2 * len(below):
            draft.refuse(
                f"{shown} may be a link, though no other leads to it, or a title, or the file may be "
                "no edge list. Give --format edgelist if it is a link, or else --columns source,target",
                first.line,
            )

    def _under_unknown_headings(self, row: Row) -> Columns:
        columns = by_headings(row.cells, (0, 1)) or Columns()
        counted = row.cells[0].lower() in _ROW_NUMBERS and len(row.cells) > 2
        if (counted or len(columns.unused()) > 1) and not self.draft.choices.given():
            self.draft.refuse(
                "these headings do not say which columns are the switches; --columns does", row.line
            )
        return columns


def _folded(row: Row) -> list[str]:
    return [cell.casefold() for cell in row.cells]


def _ends(row: Row, ends: tuple[int, int]) -> list[str]:
    return [row.cells[end] for end in ends if end < len(row.cells)]


def _may_be_link(row: Row, others: list[Row], ends: tuple[int, int]) -> bool:
    names = _ends(row, ends)
    if len(names) < 2 or not all(names):
        return False
    return all(number_in(name) is not None for name in names) or any(
        not set(names).isdisjoint(_ends(other, ends)) for other in others
    )


def _is_like(row: Row, others: list[Row], ends: tuple[int, int]) -> bool:
    """Both names differ from some below only in their numbers, or are single letters as those are."""

    def stem(name: str) -> str:
        return "a" if len(name) == 1 and name.isalpha() else re.sub(r"\d+", "0", name)

    stems = {stem(name) for other in others for name in _ends(other, ends)}
    return all(stem(name) in stems for name in _ends(row, ends))


def _is_numbered_title(ends: list[str], names: set[str]) -> bool:
    """Such as "Network 1" above links between numbers."""
    is_number = [number_in(name) is not None for name in ends]
    return is_number == [False, True] and all(number_in(name) is not None for name in names)


def _may_be_counts(row: Row, names: set[str], links: int) -> bool:
    """It counts the links rightly, and more switches than they name."""
    if len(row.cells) != 2 or links < 3 or row.cells[1] != str(links) or row.cells[0] in names:
        return False
    return (number_in(row.cells[0]) or 0) > len(names)
