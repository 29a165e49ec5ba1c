"""Taking a GOAL file through the scanner, a few ranks at a time."""

import re
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import IO

import numpy as np

from cowsim.errors import InputError
from cowsim.workloads.converted import Converted
from cowsim.workloads.goal.graph import GraphWriter
from cowsim.workloads.goal.scanning import Statements, UnusualSpellingError, scan
from cowsim.workloads.goal.syntax import respelled, squeezed, without_comments
from cowsim.workloads.limits import LONGEST_LINE, MOST_RANKS
from cowsim.workloads.streams import open_text

_CHUNK = 2**19  # its columns fit in a core's cache
_HEADER = re.compile(r"num_ranks[^\S\n]+(\d{1,18})[^\S\n]*(?=\n)", re.IGNORECASE)


def _chunks(stream: IO[str]) -> Iterator[str]:
    """Whole lines, without comments. A chunk ends with a rank where it can."""
    rest, in_comment = "", False
    while text := stream.read(_CHUNK):
        tail = stream.readline(LONGEST_LINE)
        if len(tail) == LONGEST_LINE:
            yield rest + "\n" * text.count("\n")
            raise InputError(f"this line is longer than the limit of {LONGEST_LINE:,} letters", None, 0)
        text += tail if (tail or text).endswith("\n") else f"{tail}\n"
        text, in_comment = without_comments("/*" + text if in_comment else text)
        cut = text.find("\n", brace) + 1 if (brace := text.rfind("}")) >= 0 else len(text)
        yield rest + text[:cut]
        rest = text[cut:]
    yield rest
    if in_comment:
        raise InputError("the file is cut off: a /* comment has no end", None, -1)


def _scan(text: str, long_labels: dict[bytes, int]) -> Statements:
    for tidy in (str, squeezed):
        try:
            return scan(text := tidy(text), long_labels)
        except UnusualSpellingError:
            pass
    lines = text.split("\n")
    for number, line in enumerate(lines):
        try:
            lines[number] = respelled(line)
        except InputError as error:
            raise InputError(error.cause, None, number) from None
    return scan("\n".join(lines), long_labels)


def _joined(parts: list[Statements]) -> Statements:
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *(part.lines for part in parts)])

    def column(name: str) -> np.ndarray:
        pieces = (getattr(part, name) for part in parts)
        return np.concatenate(
            [each + starts[at] if name.endswith("_line") else each for at, each in enumerate(pieces)]
        )

    return Statements(int(starts[-1]), *(column(each.name) for each in fields(Statements)[1:]))


class _Reader:
    def __init__(self, out: IO[bytes]) -> None:
        self.out = out
        self.writer: GraphWriter | None = None
        self.origin = 1  # the line from which an error's line counts
        self.long_labels: dict[bytes, int] = {}
        self.unclosed: list[Statements] = []

    def label_text(self, label: int) -> str:
        long = (text for text, number in self.long_labels.items() if number == int(label))
        return next(long, int(label).to_bytes(8, "little").rstrip(b"\0")).decode()[:80]

    def begin(self, text: str) -> str:
        """Gives the text without its header."""
        blank = "\n" * text[: len(text) - len(text.lstrip())].count("\n")
        if not (header := _HEADER.match(text.lstrip())):
            raise InputError("a GOAL file starts with 'num_ranks NUMBER'", None, len(blank))
        if not 1 <= int(header[1]) <= MOST_RANKS:
            raise InputError(f"num_ranks must be from 1 to {MOST_RANKS}", None, len(blank))
        self.writer = GraphWriter(self.out, int(header[1]), self.label_text)
        return blank + header.string[header.end() :]

    def write_unclosed(self, writer: GraphWriter) -> None:
        found = _joined(self.unclosed)
        self.origin -= found.lines
        writer.add(found)
        self.origin += found.lines
        self.unclosed.clear()
        self.long_labels.clear()

    def read(self, stream: IO[str]) -> Converted:
        for text in _chunks(stream):
            if not self.writer and text.strip():
                text = self.begin(text)
            found = _scan(text, self.long_labels)
            self.origin += found.lines
            self.unclosed.append(found)
            if self.writer and found.lines - 1 in found.closing_line[-1:]:
                self.write_unclosed(self.writer)
        if not (writer := self.writer):
            raise InputError("a GOAL file starts with 'num_ranks NUMBER'", None, 1 - self.origin)
        if self.unclosed:
            self.write_unclosed(writer)
        if writer.next_rank < writer.converted.ranks:
            cause = f"it has {writer.next_rank} ranks, and num_ranks is {writer.converted.ranks}"
            raise InputError(f"the file is cut off: {cause}", None, -1)
        writer.finish()
        return writer.converted


def convert_goal(path: Path, out: Path) -> Converted:
    # Once glibc has freed a large block, it stops the slow return of each chunk's arrays to the system.
    np.empty(2**24, np.uint8)
    with open_text(path) as stream, out.open("wb") as written:
        reader = _Reader(written)
        try:
            return reader.read(stream)
        except InputError as error:
            raise InputError(error.cause, path, reader.origin + (error.line or 0)) from None
