"""Slurm's topology.conf, of the tree or the block kind."""

import itertools
import math
import re
from collections.abc import Iterator

from cowsim.topology.draft import Cable, Device, Draft

_SETTING = re.compile(r'(\w+)\s*=\s*("[^"]*"|\S*)\s*')
_NAME_PATTERN = re.compile(r"(?:[^,\[\]]|\[[^\[\]]*\])+")
_RANGE = re.compile(r"(\d{1,18})(?:-(\d{1,18}))?")
_KEYS = ("switchname", "switches", "nodes", "linkspeed", "blockname", "blocksizes")


def read(text: str, draft: Draft) -> None:
    for line, row in _records(text):
        settings = _settings(row, draft, line)
        switch = settings.get("switchname")
        if switch:
            draft.add_device(switch, Device(switch, False, line))
        elif not settings.keys() & {"blockname", "blocksizes"}:
            draft.refuse("expected a line that starts with SwitchName= or BlockName=", line)
        for child in expand_hostlist(settings.get("switches", ""), draft, line):
            draft.add_cable(Cable(switch, child, line, directed=True))
        for name in expand_hostlist(settings.get("nodes", ""), draft, line):
            if ("node", name) not in draft.devices:
                draft.add_device(("node", name), Device(name, True, line))
            if switch:
                draft.add_cable(Cable(("node", name), switch, line))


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
        if setting is None or setting[1].lower() not in _KEYS:
            found = row[position:].split()[0]
            draft.refuse(f"expected SwitchName=, Switches=, Nodes= or LinkSpeed=, not {found!r}", line)
        if setting[1].lower() in settings:
            draft.refuse(f"{setting[1]} is given twice", line)
        if "=" in setting[2]:
            draft.refuse(f"the value of {setting[1]} holds another setting: {setting[2]}", line)
        settings[setting[1].lower()] = setting[2].strip('"')
        position = setting.end()
    return settings


def expand_hostlist(hostlist: str, draft: Draft, line: int | None) -> list[str]:
    """ "a[08-10],b" is a08, a09, a10 and b. A name that repeats counts once."""
    if _NAME_PATTERN.sub("", hostlist).strip(","):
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
