"""Wildcard patterns, matched against a module path one name at a time.

A `Matcher` is what remains of a list of patterns after a path. Modules with the same `Matcher` are
alike to every pattern, whatever their paths, which is what lets them share their work.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cowsim.config.faults import Fault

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
        self.tells_indices_apart = any(
            piece.kind in ("?", "set", "range") or piece.text.isdigit() for piece in self.pieces
        )

    def _skipping_stars(self, positions: set[int]) -> Positions:
        for position, piece in enumerate(self.pieces):
            if position in positions and piece.kind in ("*", "**"):
                positions.add(position + 1)
        return frozenset(positions)

    def is_complete(self, positions: Positions) -> bool:
        return len(self.pieces) in positions

    def after(self, positions: Positions, text: str) -> Positions:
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
        return positions

    def last_names(self, positions: Positions, suffix: str) -> list[str]:
        """As patterns with `*` alone, the names without a dot that complete this pattern before `suffix`."""
        names = []
        for position in sorted(positions):
            rest = self.pieces[position : len(self.pieces) - len(suffix)]
            if not rest or _Piece("literal", ".") in rest:
                continue
            if any(piece.kind in ("?", "set", "range") or piece.text == "*" for piece in rest):
                raise Fault("only * and ** may stand for part of a scalar's name")
            names.append("".join(piece.text or "*" for piece in rest))
        return names


@lru_cache(maxsize=2**14)
def _closure(pattern: Pattern, positions: Positions) -> Positions:
    return pattern._skipping_stars(set(positions))


@lru_cache(maxsize=2**16)
def _after(pattern: Pattern, positions: Positions, text: str) -> Positions:
    return pattern.after(positions, text)


@lru_cache(maxsize=2**14)
def compile_pattern(text: str) -> Pattern:
    return Pattern(text)


def matches(pattern_text: str, text: str) -> bool:
    pattern = compile_pattern(pattern_text)
    return pattern.is_complete(pattern.after(pattern.start, text))


Live = tuple[tuple[int, Pattern, Positions], ...]


class Matcher:
    """The patterns that can still match, by their numbers in the list."""

    def __init__(self, live: Live, family: dict[Live, "Matcher"]) -> None:
        self.live = live
        self.tells_indices_apart = any(pattern.tells_indices_apart for _, pattern, _ in live)
        self._family = family
        self._children: dict[tuple[str, int | None], Matcher] = {}
        self._matching: dict[str, tuple[int, ...]] = {}

    def child(self, name: str, index: int | None = None) -> "Matcher":
        if index and not self.tells_indices_apart:
            index = 0
        if (name, index) not in self._children:
            live = tuple(
                (number, pattern, reached)
                for number, pattern, positions in self.live
                if (reached := _after_name(pattern, positions, name, index))
            )
            if live not in self._family:
                self._family[live] = Matcher(live, self._family)
            self._children[name, index] = self._family[live]
        return self._children[name, index]

    def matching(self, ending: str) -> tuple[int, ...]:
        """The numbers of the patterns that match the path so far followed by `ending`."""
        if ending not in self._matching:
            self._matching[ending] = tuple(
                number
                for number, pattern, positions in self.live
                if _may_end(pattern, ending) and pattern.is_complete(_after(pattern, positions, ending))
            )
        return self._matching[ending]


def _may_end(pattern: Pattern, ending: str) -> bool:
    """A quick test that rules out most keys, which end in a plain name."""
    for piece, character in zip(reversed(pattern.pieces), reversed(ending), strict=False):
        if piece.kind != "literal":
            break
        if piece.text != character:
            return False
    return True


def _after_name(pattern: Pattern, positions: Positions, name: str, index: int | None) -> Positions:
    if index is None:
        return _after(pattern, positions, f"{name}.")
    positions = _after(pattern, positions, f"{name}[")
    return positions and _after(pattern, positions, f"{index if pattern.tells_indices_apart else 0}].")


@lru_cache(maxsize=256)
def matcher(patterns: tuple[str, ...]) -> Matcher:
    """Kept between runs, as all the runs of a sweep have the same keys."""
    compiled = map(compile_pattern, patterns)
    return Matcher(tuple((number, pattern, pattern.start) for number, pattern in enumerate(compiled)), {})
