"""Reads an ini file and its includes into sections."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.ned.faults import Fault, Place, nearest
from cowsim.ned.matching import check_pattern
from cowsim.ned.quoting import STRING
from cowsim.ned.stamps import Stamp, stamp

GENERAL = "General"
LARGEST_INI = 4 * 2**20
DEEPEST_INCLUDE = 20
MOST_INCLUDES = 1000
LONGEST_CHAIN = 100

_KEY_LINE = re.compile(r'\s++[\w*][^\s"=<>!(]*+\s*+=(?![=~])')
_CODE = re.compile(rf'(?:{STRING}|[^"#])*+')


class Entry(NamedTuple):
    key: str
    value: str
    place: Place
    section: str  # empty for an override


def _without_comment(line: str, place: Place) -> str:
    code = _CODE.match(line)
    assert code
    if line[code.end() :].startswith('"'):
        raise place.error("a string has no closing quote")
    return code[0].rstrip()


def _logical_lines(path: Path, text: str) -> Iterator[tuple[str, Place]]:
    """A final backslash joins the next line on; an indented line continues the value above."""
    pieces: list[str] = []
    start = Place(path, 1)
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        place = Place(path, number)
        joined = [line]
        while joined[-1].endswith("\\"):
            joined[-1:] = [joined[-1][:-1], next(lines, (0, ""))[1]]
        line = "".join(joined)
        code = _without_comment(line, place)
        if line[:1].isspace() and line.strip() and pieces and "=" in pieces[0]:
            if _KEY_LINE.match(code) and not pieces[-1].endswith("${"):
                raise place.error("this line is indented, so it would continue the value above; unindent it")
            pieces.append(code)
            continue
        if code[:1].isspace():
            raise place.error("this line is indented, but there is no value above it to continue")
        if pieces:
            yield "\n".join(pieces).rstrip(), start
        pieces, start = [code] if code else [], place
    if pieces:
        yield "\n".join(pieces).rstrip(), start


def parse_entry(line: str, place: Place, section: str) -> Entry:
    key, equals, value = (part.strip() for part in line.partition("="))
    if "\0" in line:
        raise place.error("this line holds a NUL character")
    if not equals or not key or re.search(r"\s", key):
        hint = "; a comment starts with #" if line.startswith((";", "//")) else ""
        raise place.error(f"expected 'key = value', a [section] or an include, not {line[:60]!r}{hint}")
    try:
        check_pattern(key)
    except Fault as fault:
        raise place.blame(fault) from None
    return Entry(key, value, place, section)


def parse_overrides(overrides: Sequence[str]) -> list[Entry]:
    """A repeated key has its first value. Keys are tried in ASCII order, as on OMNeT++'s command line."""
    entries = (parse_entry(_without_comment(line, Place()), Place(), "") for line in reversed(overrides))
    return sorted({entry.key: entry for entry in entries}.values(), key=lambda entry: entry.key)


class IniFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.sections: dict[str, list[Entry]] = {}
        self.stamps: list[tuple[Path, Stamp]] = []
        self._size = 0
        self._chains: dict[str, list[str]] = {GENERAL: [GENERAL]}
        self._read(path, None, ())
        self.sections = {GENERAL: []} | self.sections

    def _read(self, path: Path, section: str | None, includers: tuple[Path, ...]) -> None:
        self.stamps.append((path, stamp(path)))
        text = read_text(path, LARGEST_INI)
        self._size += len(text)
        if self._size > LARGEST_INI:
            raise InputError(
                f"with its includes, larger than the limit of {LARGEST_INI >> 20} MiB", self.path
            )
        headings = set()
        for line, place in _logical_lines(path, text):
            if line.startswith("["):
                section = _section_name(line, place)
                if section in headings:
                    raise place.error(f"there is already a section [{section}]")
                headings.add(section)
                self.sections.setdefault(section, [])
            elif include := re.fullmatch(r"include\s+([^=\s].*)", line):
                self._include(path.parent / include[1], place, section, (*includers, path.resolve()))
            else:
                entry = parse_entry(line, place, section or GENERAL)
                self.sections.setdefault(entry.section, []).append(entry)

    def _include(self, path: Path, place: Place, section: str | None, includers: tuple[Path, ...]) -> None:
        if not stamp(path) or not path.is_file():
            raise place.error(f"cannot include {path}: there is no such file")
        if path.resolve() in includers:
            raise place.error(f"{path.name} includes itself")
        if len(includers) > DEEPEST_INCLUDE or len(self.stamps) > MOST_INCLUDES:
            raise place.error(f"past the limit of {MOST_INCLUDES} includes, {DEEPEST_INCLUDE} deep")
        self._read(path, section, includers)

    def bases(self, section: str) -> tuple[list[str], Place]:
        for entry in self.sections[section]:
            if entry.key == "extends":
                return entry.value.replace(",", " ").split(), entry.place
        return [], Place(self.path)

    def chain(self, section: str, descendants: tuple[str, ...] = ()) -> list[str]:
        """The sections in which a key is looked for, in C3 order."""
        if section not in self.sections:
            raise InputError(
                f"there is no configuration {section}{nearest(section, self.sections)}", self.path
            )
        if section not in self._chains:
            bases, place = self.bases(section)
            for base in bases:
                if base not in self.sections:
                    raise place.error(f"there is no configuration {base}{nearest(base, self.sections)}")
                if base == section or base in descendants:
                    raise place.error(f"the configuration {base} extends itself")
            if len(descendants) > LONGEST_CHAIN:
                raise place.error(f"configurations extend deeper than the limit of {LONGEST_CHAIN}")
            orders = [self.chain(base, (*descendants, section)) for base in bases or [GENERAL]]
            self._chains[section] = [section, *_merge([*orders, bases], place)]
        return self._chains[section]

    def is_extended(self, section: str) -> bool:
        if section == GENERAL:
            return len(self.sections) > 1
        return any(section in self.bases(other)[0] for other in self.sections)

    def entries(self, section: str) -> list[Entry]:
        return [entry for name in self.chain(section) for entry in self.sections[name]]


def _section_name(line: str, place: Place) -> str:
    heading = re.fullmatch(r"\[\s*(?:Config\s+)?([\w@-]+)\s*\]", line)
    if not heading:
        raise place.error(
            "expected a heading such as [General] or [Config Name], of letters, digits, _ and -"
        )
    return heading[1]


def _merge(orders: list[list[str]], place: Place) -> Iterator[str]:
    while orders := [order for order in orders if order]:
        free = (order[0] for order in orders if not any(order[0] in other[1:] for other in orders))
        first = next(free, None)
        if first is None:
            raise place.error(
                "these bases cannot be put in one order; list a configuration before its own bases"
            )
        yield first
        orders = [order[1:] if order[0] == first else order for order in orders]


@lru_cache(maxsize=64)
def _latest(_: Path) -> list[IniFile]:
    return []


def load_ini(path: Path) -> IniFile:
    """Reads the files again only if one has changed."""
    path = path.absolute()
    latest = _latest(path)
    if not latest or any(stamp(file) != was for file, was in latest[0].stamps):
        latest[:] = [IniFile(path)]
    return latest[0]
