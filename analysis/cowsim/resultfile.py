"""The text format of .sca and .vec files, version 3. Needs no pandas, so short commands can use it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cowsim.errors import InputError
from cowsim.files import read_text

LARGEST_FILE = 2 * 2**30
OUTDATED = ".outdated"  # a folder beside result files, with a file named after each outdated run id

_TOKEN = r'(?:"(?:[^"\\\n]|\\.)*+"|[^ \t\n"][^ \t\n]*+)'
_TOKENS = re.compile(_TOKEN)
_LINE = re.compile(rf"[ \t]*+(?:{_TOKEN}(?:[ \t]++|$))*+")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})

# One match takes a whole scalar or parameter with its attributes, or a whole block of vector data: these
# are nearly all of a file, and their names and attributes repeat from one run to the next.
_RECORD = re.compile(
    rf"((?:scalar|par) {_TOKEN} {_TOKEN}) ({_TOKEN})\n((?:attr [^\n]*+\n)*+)"
    r"|((?:[ \t]*+\d[^\n]*+\n)++)|([^\n]*+)\n"
)
_TOKEN_COUNTS = {
    "version": (2,),
    "run": (2,),
    "attr": (3,),
    "itervar": (3,),
    "config": (3,),
    "scalar": (4,),
    "par": (4,),
    "statistic": (3,),
    "field": (3,),
    "bin": (3,),
    "vector": (4, 5),
}


def quote(text: str) -> str:
    """The text as one token."""
    return text if re.fullmatch(r'[^\s"\\]+', text) else f'"{text.translate(_ESCAPES)}"'


def unquote(token: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) == 3 else _ESCAPED.get(code, code)

    is_quoted = len(token) > 1 and token[0] == token[-1] == '"'
    return _ESCAPE.sub(character, token[1:-1]) if is_quoted else token


def split(line: str) -> list[str]:
    if '"' not in line and line.isascii():  # str.split would also split at a no-break space
        return line.split()
    if not _LINE.fullmatch(line):
        raise ValueError("a quotation mark is not closed")
    return [unquote(token) for token in _TOKENS.findall(line)]


def number(token: str) -> float:
    try:
        if "_" not in token:
            return float(token)
    except ValueError:
        pass
    raise ValueError(f"{token!r} is not a number")


class Item(NamedTuple):
    """What a value belongs to."""

    kind: str
    module: str
    name: str
    unit: str


@dataclass
class RunRecords:
    """One run in one file. The lists of items and of values run in parallel."""

    id: str
    attributes: dict[str, str] = field(default_factory=dict)
    itervars: dict[str, str] = field(default_factory=dict)
    config: list[tuple[str, str]] = field(default_factory=list)
    scalar_items: list[Item] = field(default_factory=list)
    scalar_values: list[float] = field(default_factory=list)
    parameter_items: list[Item] = field(default_factory=list)
    parameter_tokens: list[str] = field(default_factory=list)
    bins: list[tuple[Item, float, float]] = field(default_factory=list)
    vectors: dict[int, tuple[Item, str]] = field(default_factory=dict)
    data_blocks: list[tuple[int, str]] = field(default_factory=list)  # offset in the file, lines

    def scalars_of(self, module_suffix: str) -> dict[str, float]:
        pairs = zip(self.scalar_items, self.scalar_values, strict=True)
        return {item.name: value for item, value in pairs if module_matches(item.module, module_suffix)}


def module_matches(module: str, suffix: str) -> bool:
    return f".{module}".endswith(f".{suffix.removeprefix('.')}")


@lru_cache(maxsize=2**12)
def _checked(line: str) -> tuple[str, ...]:
    tokens = tuple(split(line))
    counts = _TOKEN_COUNTS.get(tokens[0])
    if counts is None:
        raise ValueError(f"unknown kind of line {tokens[0][:40]!r}")
    if len(tokens) not in counts:
        raise ValueError(f"{tokens[0]!r} lines have {counts[-1]} fields, and this one has {len(tokens)}")
    return tokens


@lru_cache(maxsize=2**18)
def _item(head: str, attribute_lines: str) -> Item:
    kind, module, name = split(head)
    attributes = {key: value for _, key, value in map(_checked, attribute_lines.split("\n")[:-1])}
    return Item(kind, module, name, attributes.get("unit", ""))


class _Parser:
    """Takes a file a line at a time, except for the records that `_RECORD` takes whole."""

    def __init__(self) -> None:
        self.runs: list[RunRecords] = []
        self.has_version = False
        self.in_header = False
        self.open_lines: list[tuple[str, ...]] = []  # an item whose attributes may still follow
        self.open_unit = ""
        self.last_items: list[Item] = []  # the list that took the latest value

    @property
    def run(self) -> RunRecords:
        if not self.runs:
            raise ValueError("this line comes before any 'run' line")
        return self.runs[-1]

    def add_value(self, item: Item, token: str) -> None:
        run = self.run
        if item.kind == "scalar":
            run.scalar_values.append(number(token))
            self.last_items = run.scalar_items
        else:
            run.parameter_tokens.append(token)
            self.last_items = run.parameter_items
        self.last_items.append(item)

    def close_item(self) -> None:
        self.in_header = False
        if not self.open_lines:
            return
        (kind, *first), *details = self.open_lines
        unit, self.open_lines, self.open_unit = self.open_unit, [], ""
        if kind == "vector":
            identifier, module, name, columns = [*first, "TV"][:4]
            self.run.vectors[int(identifier)] = (Item(kind, module, name, unit), columns)
        elif kind != "statistic":
            value = first[2] if kind == "scalar" else quote(first[2])
            self.add_value(Item(kind, first[0], first[1], unit), value)
        for detail, key, value in details:
            if detail == "bin":
                self.run.bins.append((Item(detail, first[0], first[1], unit), number(key), number(value)))
            else:
                field_unit = unit if key in ("mean", "stddev", "min", "max", "sum") else ""
                self.add_value(Item("scalar", first[0], f"{first[1]}:{key}", field_unit), value)

    def take_line(self, line: str) -> None:
        if not line.strip() or line.lstrip().startswith("#"):
            return
        if not self.has_version and line.split() != ["version", "3"]:
            raise ValueError("not an OMNeT++ result file of format version 3, which starts with 'version 3'")
        tokens = _checked(line)
        kind = tokens[0]
        if kind == "version":
            self.has_version = True
        elif kind == "run":
            self.close_item()
            self.runs.append(RunRecords(tokens[1]))
            self.in_header = True
        elif kind in ("attr", "itervar", "config"):
            self.take_attribute(*tokens)
        elif kind in ("field", "bin"):
            if not self.open_lines or self.open_lines[0][0] != "statistic":
                raise ValueError(f"a {kind!r} line belongs under a 'statistic' line")
            for token in tokens[1 if kind == "bin" else 2 :]:
                number(token)
            self.open_lines.append(tokens)
        else:
            self.open_item(tokens)

    def take_attribute(self, kind: str, key: str, value: str) -> None:
        run = self.run
        if self.in_header and kind == "config":
            run.config.append((key, value))
        elif self.in_header:
            (run.attributes if kind == "attr" else run.itervars)[key] = value
        elif kind != "attr":
            raise ValueError(f"a {kind!r} line belongs under a 'run' line")
        elif key == "unit" and self.open_lines:
            self.open_unit = value
        elif key == "unit" and self.last_items:
            self.last_items[-1] = self.last_items[-1]._replace(unit=value)

    def open_item(self, tokens: tuple[str, ...]) -> None:
        self.close_item()
        declared = self.run.vectors
        if tokens[0] == "scalar":
            number(tokens[3])
        elif tokens[0] == "vector":
            if not tokens[1].isdecimal() or int(tokens[1]) in declared:
                raise ValueError(f"{tokens[1]!r} is not a new vector number")
            if tokens[4:] not in ((), ("TV",), ("ETV",)):
                raise ValueError(f"the columns of a vector are TV or ETV, not {tokens[4]!r}")
        self.open_lines.append(tokens)


class ResultFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path, LARGEST_FILE).rstrip(" \t")
        if not self._text:
            raise InputError("the file is empty", path)
        self.runs = self._parse()

    def error(self, cause: str, offset: int, lines_after: int = 0) -> InputError:
        return InputError(cause, self.path, self._text.count("\n", 0, offset) + 1 + lines_after)

    def _parse(self) -> list[RunRecords]:
        parser = _Parser()
        for match in _RECORD.finditer(self._text, 0, self._text.rfind("\n") + 1):
            head, value, attributes, data, line = match.groups()
            try:
                if head:
                    if parser.open_lines or parser.in_header:
                        parser.close_item()
                    parser.add_value(_item(head, attributes), value)
                elif data and parser.runs:
                    parser.close_item()
                    parser.run.data_blocks.append((match.start(), data))
                else:
                    parser.take_line(data.partition("\n")[0] if data else line)
            except ValueError as error:
                raise self._first_fault(match, str(error)) from None
        parser.close_item()
        if not self._text.endswith("\n"):
            raise self.error("the file is cut short: its last line has no end", len(self._text))
        if not parser.runs:
            raise self.error("the file has no 'run' line", 0)
        return parser.runs

    def _first_fault(self, match: re.Match[str], cause: str) -> InputError:
        """Places a fault in a record of several lines."""
        for index, line in enumerate((match[3] or "").split("\n")[:-1], 1):
            try:
                _checked(line)
            except ValueError as error:
                return self.error(str(error), match.start(), index)
        return self.error(cause, match.start())

    def data_rows(self, run: RunRecords) -> Iterator[tuple[int, float, float]]:
        """Vector number, time and value of each data line, checked."""
        for offset, block in run.data_blocks:
            for index, line in enumerate(block.split("\n")[:-1]):
                identifier, *columns = line.split()
                try:
                    if not identifier.isdecimal() or int(identifier) not in run.vectors:
                        raise ValueError(f"no vector {identifier} is declared")
                    declared = run.vectors[int(identifier)][1]
                    if len(columns) != len(declared):
                        raise ValueError(f"vector {identifier} has the columns {declared}")
                    *_, time, value = map(number, columns)
                except ValueError as error:
                    raise self.error(str(error), offset, index) from None
                yield int(identifier), time, value
