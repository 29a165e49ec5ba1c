"""Many lines of GOAL at once, if all have the usual spelling. Eight letters are handled as one integer."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cowsim.workloads.goal.syntax import MOST_DIGITS

Numbers: TypeAlias = NDArray[np.int64]
Words: TypeAlias = NDArray[np.uint64]
Flags: TypeAlias = NDArray[np.bool_]

SEND, RECEIVE, CALC = range(3)
NO_LABEL = 0
_MARGIN = 24
_FIRST_LETTERS = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)
_LAST_LETTERS = ~_FIRST_LETTERS[::-1]
_EACH = 0x0101010101010101
_LONG_LABEL = 2**63  # no ASCII text has this bit


class UnusualSpellingError(Exception):
    """Some line is not spelled as a generator would, or is wrong."""


@dataclass
class Statements:
    """Columns. A `..._line` counts from 0 in the chunk. A label is a number that stands for its text."""

    lines: int
    opening_line: Numbers
    opening_rank: Numbers
    closing_line: Numbers
    operation_line: Numbers
    label: Words
    kind: Numbers
    amount: Numbers
    peer: Numbers
    tag: Numbers
    cpu: Numbers
    nic: Numbers
    dependency_line: Numbers
    dependant: Words
    prerequisite: Words
    on_start: Flags


def _require(condition: Flags | np.bool_ | bool) -> None:
    if not np.asarray(condition).all():
        raise UnusualSpellingError


def _begin_with(words: Words, text: bytes) -> Flags:
    same: Flags = (words & _FIRST_LETTERS[len(text)]) == np.uint64(int.from_bytes(text, "little"))
    return same


def _eight_digits(words: Words, digits: Numbers) -> Words:
    """The numbers in the last so many letters of each word."""
    values = (words ^ np.uint64(0x30 * _EACH)) & _LAST_LETTERS.take(digits, mode="clip")
    _require(not ((values + np.uint64(0x76 * _EACH)) & np.uint64(0x80 * _EACH)).any())
    for bits, scale, kept in (
        (8, 10, 0x00FF00FF00FF00FF),
        (16, 100, 0x0000FFFF0000FFFF),
        (32, 10**4, 2**32 - 1),
    ):
        values *= np.uint64(scale * 2**bits + 1)
        values >>= np.uint64(bits)
        values &= np.uint64(kept)
    return values


class _Tokens:
    """Each space or line end closes a token, so a blank line has one, which is empty.

    A token is known by the place of the separator before it. `later` moves on by so many tokens, for free.
    """

    def __init__(self, text: bytes, long_labels: dict[bytes, int]) -> None:
        self.text = b"".join((b"~" * _MARGIN, b"\n", text, b"~ " * _MARGIN))
        self.long_labels = long_labels
        self.letters = np.frombuffer(self.text, np.uint8)
        self.words = np.ndarray(len(self.text) - 7, "<u8", self.text, strides=(1,))
        self.separators = np.flatnonzero(self.letters <= ord(" "))
        self.line_ends = np.flatnonzero(self.letters.take(self.separators) == ord("\n"))

    def before(self, tokens: Numbers, later: int = 0) -> Numbers:
        return self.separators[later:].take(tokens)

    def word(self, tokens: Numbers, later: int = 0) -> Words:
        found: Words = self.words[1:][self.before(tokens, later)]
        return found

    def number(self, tokens: Numbers, later: int, suffix: bytes = b"", may_be_any: bool = False) -> Numbers:
        before, end = self.before(tokens, later), self.before(tokens, later + 1)
        if suffix:
            end -= 1
            _require(self.letters.take(end) == ord(suffix))
        digits = end - before - 1
        fewest, most = digits.min(initial=1), digits.max(initial=1)
        _require(fewest > 0 and most <= MOST_DIGITS)
        if most == 1:
            digit = self.letters[1:].take(before) - np.uint8(ord("0"))
            _require(digit < 10)
            return digit.astype(np.int64)
        last = self.words[end - 8]
        wildcards = np.flatnonzero(may_be_any and self.letters[1:].take(before) == ord("-"))
        _require((digits[wildcards] == 2) & _begin_with(last[wildcards] >> np.uint64(48), b"-1"))
        digits[wildcards] = 0
        values = _eight_digits(last, digits).view(np.int64)
        values[wildcards] = -1
        if most > 8:
            long = np.flatnonzero(digits > 8)
            values[long] += _eight_digits(self.words[end[long] - 16], digits[long] - 8).view(np.int64) * 10**8
        return values

    def label(self, start: Numbers, end: Numbers, first_letters: Words) -> Words:
        length = end - start
        _require(((first_letters.astype(np.uint8) | 0x20) - np.uint8(ord("a"))) < 26)
        labels: Words = first_letters & _FIRST_LETTERS.take(length, mode="clip")
        if (long := np.flatnonzero(length > 8)).size:
            known = self.long_labels
            spans = zip(start[long].tolist(), end[long].tolist(), strict=True)
            labels[long] = [known.setdefault(self.text[a:b], _LONG_LABEL + len(known)) for a, b in spans]
        return labels


def _operations(tokens: _Tokens, keyword: Numbers, end: Numbers) -> list[Numbers]:
    """Kind, amount, peer, tag, cpu and nic, from each one's first token after the label up to `end`."""
    word = tokens.word(keyword)
    sends, receives, calcs = (_begin_with(word, name) for name in (b"send ", b"recv ", b"calc "))
    _require(sends | receives | calcs)
    amount, peer, *fields = (np.zeros(keyword.size, np.int64) for _ in range(5))
    following = keyword + 4
    transfers: Numbers | slice = slice(None)
    if calcs.any():
        transfers = np.flatnonzero(~calcs)
        amount[calcs] = tokens.number(keyword[calcs], 1)
        following[calcs] -= 2
    at = keyword[transfers]
    direction, sending = tokens.word(at, 2), sends[transfers]
    _require(sending & _begin_with(direction, b"to ") | ~sending & _begin_with(direction, b"from "))
    amount[transfers] = tokens.number(at, 1, b"b")
    peer[transfers] = tokens.number(at, 3, may_be_any=True)
    for name, field in zip((b"tag ", b"cpu ", b"nic "), fields, strict=True):
        if not (more := following < end).any():
            break
        more &= _begin_with(tokens.word(following), name) & (more if name == b"cpu " else ~calcs)
        given = slice(None) if more.all() else np.flatnonzero(more)
        field[given] = tokens.number(following[given], 1, may_be_any=name == b"tag ")
        following[given] += 2
    _require(following == end)
    return [receives * RECEIVE + calcs * CALC, amount, peer, *fields]


def scan(text: str, long_labels: dict[bytes, int]) -> Statements:
    """`text` ends with a line end. `long_labels` keeps the numbers of those of more than eight letters."""
    _require(text.isascii())
    tokens = _Tokens(text.encode(), long_labels)
    first, next_first = tokens.line_ends[:-1], tokens.line_ends[1:]
    count = next_first - first
    start, end = tokens.before(first) + 1, tokens.before(first, 1)
    word = tokens.words[start]
    labelled = tokens.letters.take(end - 1) == ord(":")

    alone = np.flatnonzero(count == 1)
    closings = alone[end[alone] > start[alone]]
    _require(_begin_with(word[closings], b"}\n"))

    # Of the statements with three tokens, only a calc has a label.
    has_three = (count == 3) & ~labelled
    threes = np.flatnonzero(has_three)
    third = tokens.word(first[threes], 2)
    opens = _begin_with(third, b"{\n")
    openings, dependencies = threes[opens], threes[~opens]
    _require(_begin_with(word[openings], b"rank "))

    at, label_end = first[dependencies], end[dependencies]
    verb_end = tokens.before(at, 2)
    verb_length = verb_end - label_end - 1
    on_start = (verb_length == 9) & (tokens.letters[1:].take(label_end) == ord("i"))
    _require(_begin_with(tokens.words[verb_end - 8], b"requires") & ((verb_length == 8) | on_start))

    operations = np.flatnonzero((count > 1) & ~has_three)
    has_label = labelled[operations]
    some = slice(None) if has_label.all() else has_label
    named = operations[some]
    label = np.full(operations.size, NO_LABEL, np.uint64)
    label[some] = tokens.label(start[named], end[named] - 1, word[named])
    columns = _operations(tokens, first[operations] + has_label, next_first[operations])
    kind, amount, peer, tag, cpu, nic = columns
    return Statements(
        lines=first.size,
        opening_line=openings,
        opening_rank=tokens.number(first[openings], 1),
        closing_line=closings,
        operation_line=operations,
        label=label,
        kind=kind,
        amount=amount,
        peer=peer,
        tag=tag,
        cpu=cpu,
        nic=nic,
        dependency_line=dependencies,
        dependant=tokens.label(start[dependencies], label_end, word[dependencies]),
        prerequisite=tokens.label(verb_end + 1, tokens.before(at, 3), third[~opens]),
        on_start=on_start,
    )
