"""Slurm's topology.conf, of the tree or the block kind, and the output of `scontrol show topology`."""

import itertools
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

from cowsim.files import read_text
from cowsim.topology.draft import MAX_NESTING, Cable, Device, Draft
from cowsim.topology.formats.capture import pass_over

_SETTING = re.compile(r'(\w+)\s*=\s*("[^"]*"|\S*)\s*')
_NAME_PATTERN = re.compile(r"(?:[^,\s\[\]]|\[[^\[\]]*\])+")
_RANGE = re.compile(r"(\d{1,18})(?:-(\d{1,18}))?")
_KEYS = ("switchname", "switches", "nodes", "linkspeed", "blockname", "blocksizes")
_SCONTROL_KEYS = ("level", "blockindex", "blocksize", "aggregatedblock", "blocknames")
_INCLUDE = re.compile(r"include\s+([^=]+)", re.IGNORECASE)
_EXPECTED = "a line that starts with SwitchName= or BlockName="


def read(text: str, draft: Draft) -> None:
    _read(text, draft, {Path(draft.source).resolve()}, [])


def _read(text: str, draft: Draft, seen: set[Path], include_lines: list[int]) -> None:
    for line, row in _records(text):
        if included := _INCLUDE.fullmatch(row):
            _include(included[1].strip('"'), draft, seen, [*include_lines, line])
        elif "=" not in row:
            pass_over(row, line, bool(draft.devices), _EXPECTED, draft)
        else:
            settings = _settings(row, draft, line)
            if not settings.get("switchname") and not settings.keys() & {
                "blockname",
                "blocksizes",
                "aggregatedblock",
            }:
                draft.refuse(f"expected {_EXPECTED}", line)
            add_record(settings, draft, line, next(iter(include_lines), None))


def _include(name: str, draft: Draft, seen: set[Path], include_lines: list[int]) -> None:
    including, line = draft.source, include_lines[-1]
    path = Path(including).parent / name
    if not os.path.isfile(path):  # noqa: PTH113 (a long name raises)
        draft.refuse(f"there is no file {path} to include", line)
    if path.resolve() in seen:
        draft.refuse(f"{name} is included twice, or by itself", line)
    if len(include_lines) > MAX_NESTING:
        draft.refuse(f"included deeper than the limit of {MAX_NESTING}", line)
    seen.add(path.resolve())
    draft.source = str(path)
    _read(read_text(path), draft, seen, include_lines)
    draft.source = including


def add_record(settings: dict[str, str], draft: Draft, line: int, include_line: int | None = None) -> None:
    """A fault that shows only when all files are read is placed at `include_line` of the first file."""
    switch, place = settings.get("switchname"), include_line or line
    children, nodes = (expand_hostlist(settings.get(key, ""), draft, line) for key in ("switches", "nodes"))
    if switch:
        draft.add_device(switch, Device(switch, False, line)).line = place
    elif children:
        draft.refuse("only a switch can have switches below it", line)
    if settings.get("linkspeed", "1") != "1":
        draft.warn("ignored LinkSpeed, which has no unit", line)
    for child in children:
        draft.add_cable(Cable(switch, child, place, directed=True))
    # scontrol lists at each switch all the nodes anywhere below it.
    for name in () if children and "level" in settings else nodes:
        if ("node", name) not in draft.devices:
            draft.add_device(("node", name), Device(name, True, place))
        if switch:
            draft.add_cable(Cable(("node", name), switch, place))


def _records(text: str) -> Iterator[tuple[int, str]]:
    """The lines without comments, joined where one ends in a backslash, each after its first number."""
    pieces: list[str] = []
    for line, row in enumerate([*text.split("\n"), ""], 1):
        content = row.partition("#")[0].rstrip()
        pieces.append(content.removesuffix("\\"))
        if not content.endswith("\\"):
            if record := re.sub(r",\s+", ",", "".join(pieces).strip()):
                yield line - len(pieces) + 1, record
            pieces = []


def _settings(row: str, draft: Draft, line: int) -> dict[str, str]:
    settings: dict[str, str] = {}
    position = 0
    while position < len(row):
        setting = _SETTING.match(row, position)
        if setting is None or setting[1].lower() not in _KEYS + _SCONTROL_KEYS:
            found = row[position:].split()[0]
            draft.refuse(f"expected SwitchName=, Switches=, Nodes= or LinkSpeed=, not {found!r}", line)
        if setting[1].lower() in settings:
            draft.refuse(f"{setting[1]} is given twice", line)
        if "=" in setting[2]:
            draft.refuse(f"the value of {setting[1]} holds another setting: {setting[2]}", line)
        settings[setting[1].lower()] = setting[2].strip('"').removeprefix("(null)")
        position = setting.end()
    return settings


def expand_hostlist(hostlist: str, draft: Draft, line: int | None) -> list[str]:
    """ "a[08-10],b" is a08, a09, a10 and b; blanks part names too. A name that repeats counts once."""
    if _NAME_PATTERN.sub("", hostlist).replace(",", "").strip():
        draft.refuse(f"the brackets of {hostlist!r} do not match", line)
    names: list[str] = []
    for pattern in _NAME_PATTERN.findall(hostlist):
        pieces = re.split(r"[\[\]]", pattern)
        choices = []
        for place, piece in enumerate(pieces):
            choices.append(_numbers(piece, draft, line) if place % 2 else [piece])
            draft.check_device_count(len(names) + math.prod(map(len, choices)), line)
        names += map("".join, itertools.product(*choices))
    return list(dict.fromkeys(names))


def _numbers(ranges: str, draft: Draft, line: int | None) -> list[str]:
    numbers: list[str] = []
    for text in ranges.split(","):
        span = _RANGE.fullmatch(text)
        if span is None or int(span[1]) > int(span[2] or span[1]):
            draft.refuse(f"expected a number or a rising range in brackets, not {text!r}", line)
        values = range(int(span[1]), int(span[2] or span[1]) + 1)
        draft.check_device_count(len(numbers) + len(values), line)
        numbers += (str(value).zfill(len(span[1])) for value in values)
    return numbers
