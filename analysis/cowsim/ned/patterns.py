"""One wildcard pattern. It is matched without backtracking, so none takes long."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cowsim.ned.faults import Fault

LONGEST_PATTERN = 1000

Positions = frozenset[int]

_PIECE = re.compile(
    r"\\(?P<escaped>.)|(?P<open>[{\[])(?P<least>[0-9]*)\.\.(?P<most>[0-9]*)[}\]]"
    r"|\{(?P<set>\^?.[^}]*)\}|\*\*|.",
    re.DOTALL,
)
_DIGITS = re.compile("[0-9]+")


class _Piece(NamedTuple):
    kind: str  # "literal", "?", "*", "**", "set" or "range"
    text: str = ""
    least: int = 0
    most: int = 0

    def accepts(self, character: str) -> bool:
        if self.kind == "literal":
            return character == self.text
        if self.kind == "set":
            spans = re.findall(r"(.)(?:-(.))?", self.text.removeprefix("^"))
            return any(low <= character <= (high or low) for low, high in spans) != self.text.startswith("^")
        return self.kind == "**" or character != "."


def _pieces(text: str) -> Iterable[_Piece]:
    for match in _PIECE.finditer(text):
        if match["open"]:
            number = _Piece("range", "", int(match["least"] or 0), int(match["most"] or 2**63))
            in_brackets = match["open"] == "["
            yield from (_Piece("literal", "["), number, _Piece("literal", "]")) if in_brackets else (number,)
        elif match["set"]:
            yield _Piece("set", match["set"])
        elif match[0] in ("?", "*", "**"):
            yield _Piece(match[0])
        elif match[0] == "{":
            raise Fault(f"the pattern {text} has no closing brace")
        else:
            yield _Piece("literal", match["escaped"] or match[0])


class Pattern:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_PATTERN:
            raise Fault(f"a pattern is longer than the limit of {LONGEST_PATTERN} characters")
        self.pieces = tuple(_pieces(text))
        self.start = self._skipping_stars({0})

    def _skipping_stars(self, positions: set[int]) -> Positions:
        for position, piece in enumerate(self.pieces):
            if position in positions and piece.kind in ("*", "**"):
                positions.add(position + 1)
        return frozenset(positions)

    def matches(self, text: str) -> bool:
        positions = self.start
        after_numbers: dict[int, set[int]] = {}
        for offset, character in enumerate(text):
            reached = after_numbers.pop(offset, set())
            for position in positions - {len(self.pieces)}:
                piece = self.pieces[position]
                if piece.kind == "range":
                    digits = _DIGITS.match(text, offset, offset + 20)
                    if digits and piece.least <= int(digits[0]) <= piece.most:
                        last = digits.end() - 1
                        (reached if last == offset else after_numbers.setdefault(last, set())).add(
                            position + 1
                        )
                elif piece.accepts(character):
                    reached.add(position if piece.kind in ("*", "**") else position + 1)
            positions = _closure(self, frozenset(reached))
        return len(self.pieces) in positions


@lru_cache(maxsize=2**14)
def _closure(pattern: Pattern, positions: Positions) -> Positions:
    return pattern._skipping_stars(set(positions))


@lru_cache(maxsize=2**14)
def compile_pattern(text: str) -> Pattern:
    return Pattern(text)


def matches(pattern_text: str, text: str) -> bool:
    return compile_pattern(pattern_text).matches(text)
