"""The files of a subnet manager and of the diagnostic tools, read without regard to any fabric."""

import logging
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.subnet.lids import LAST_LID

NO_PORT = 255
LEVELS = 16
LARGEST_DUMP = 2**30

_log = logging.getLogger("cowsim")
_GUID = r"0x([0-9a-f]{1,16})\b"
_NUMBER = r"(0x[0-9a-f]{1,16}|\d{1,20})"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_TABLE = _pattern(rf"(?:Unicast\s+lids\b.*?\bguid|\w*dump_ucast_routes:\s+Switch)\s+{_GUID}")
_ENTRY = _pattern(
    rf"0x([0-9a-f]{{1,8}})[\s:]+(?:(\d{{1,9}})|UNREACHABLE)(?![^\s:#])(?:.{{0,40}}?portguid\s+{_GUID})?"
)
_TABLE_TRIM = _pattern(r"Lid\s+Out\b|Port\s+Info\b|LID\s*:\s*Port\b|\d+\s+(?:valid\s+)?lids\s+dumped")
_PATH = _pattern(rf"{_GUID}[\s,;]+{_NUMBER}[\s,;]+{_NUMBER}\s*(?:#.*)?$")
_RECORD = _pattern(r"PathRecord\s+dump")
_FIELD = _pattern(r"(\w+)\.{2,}(\S*)")
_DEVICE = _pattern(rf"(Switch|Channel\s+Adapter|Router)\s+{_GUID}")
_MAPPING = _pattern(r"(\d{1,3})\s+(\d{1,3})\s*:((?:\s*\d{1,2}\b){16})$")


@dataclass
class SwitchTable:
    line: int
    ports: bytearray = field(default_factory=bytearray)
    """By LID."""


class Owner(NamedTuple):
    """Where the tables first say which port a LID belongs to."""

    guid: int
    switch: int
    line: int


class Tables(NamedTuple):
    switches: dict[int, SwitchTable]
    owners: dict[int, Owner]


class PathLevel(NamedTuple):
    """The source is a GUID or a LID, and the other of the two is None."""

    source_guid: int | None
    source_lid: int | None
    destination_lid: int
    level: int
    line: int


class LaneMap(NamedTuple):
    line: int
    rows: "array[int]"
    """The input port, the output port and 16 lanes, row after row."""


class _Lines:
    """The lines that say something. Prompts and the tools' warnings come along when output is pasted."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._skipped = 0
        self._first_skipped = self.number = 0

    def __iter__(self) -> Iterator[str]:
        for line in re.finditer(r".*\n?", read_text(self._path, LARGEST_DUMP)):
            self.number += 1
            row = line[0].strip()
            if row and row[0] != "#":
                yield row

    def fault(self, cause: str) -> InputError:
        return InputError(cause, self._path, self.number)

    def skip(self, row: str, expected: str) -> None:
        if row[0].isdigit():
            raise self.fault(f"expected {expected}, not {row[:60]!r}")
        self._skipped += 1
        self._first_skipped = self._first_skipped or self.number

    def finish(self, found: object, wanted: str) -> None:
        if not found:
            raise InputError(f"it holds no {wanted}", self._path)
        if self._skipped:
            more = f", and {self._skipped - 1} more" if self._skipped > 1 else ""
            _log.warning("%s:%d: skipped this line%s", self._path, self._first_skipped, more)


def read_tables(path: Path) -> Tables:
    """opensm-lfts.dump, opensm.fdbs, or the output of dump_fts or ibroute."""
    tables, lines = Tables({}, {}), _Lines(path)
    switch, ports, listed = 0, None, set[int]()
    for row in lines:
        if entry := _ENTRY.match(row):
            lid, port = int(entry[1], 16), int(entry[2] or NO_PORT)
            if ports is None:
                raise lines.fault("this entry comes before any line that names a switch by its GUID")
            if lid > LAST_LID or port > NO_PORT:
                raise lines.fault(
                    f"LIDs go up to {LAST_LID} and ports to {NO_PORT}, not LID {lid}, port {port}"
                )
            if lid in listed:
                raise lines.fault(f"switch {switch:#018x} has a second entry for LID {lid}")
            listed.add(lid)
            if lid >= len(ports):
                ports.extend(bytes([NO_PORT]) * (lid + 256 - len(ports)))
            ports[lid] = port
            if entry[3] and (guid := int(entry[3], 16)):
                if lid not in tables.owners:
                    tables.owners[lid] = Owner(guid, switch, lines.number)
                elif tables.owners[lid].guid != guid:
                    raise lines.fault(
                        f"LID {lid} belongs to another port on line {tables.owners[lid].line}: "
                        "the file is cut off here, or the fabric changed while it was written"
                    )
        elif heading := _TABLE.match(row):
            switch, listed = int(heading[1], 16), set()
            if switch in tables.switches:
                raise lines.fault(
                    f"switch {switch:#018x} has a table on line {tables.switches[switch].line} too"
                )
            ports = tables.switches.setdefault(switch, SwitchTable(lines.number)).ports
        elif row.lower().startswith("multicast"):
            raise lines.fault("this is a multicast table; give the unicast ones")
        elif not _TABLE_TRIM.match(row) and (ports is not None or not row[0].isdigit()):
            lines.skip(row, "a LID and a port, such as 0x0001 003")
    lines.finish(
        tables.switches,
        "forwarding table; give opensm-lfts.dump, opensm.fdbs, or what dump_fts or ibroute prints",
    )
    return tables


def read_path_levels(path: Path) -> Iterator[PathLevel]:
    """ibdmchk's `source-GUID destination-LID SL`, or the output of `saquery -p`."""
    lines, found = _Lines(path), False
    record: dict[str, int] = {}
    start = 0

    def whole(name: str, text: str, most: int) -> int:
        if text.isascii() and text.isdigit() and len(text) <= 20:
            value = int(text)
        else:
            value = int(text, 16) if re.fullmatch(r"0x[0-9a-f]{1,16}", text, re.IGNORECASE) else most + 1
        if value > most:
            raise lines.fault(f"the {name} is {text[:30]!r}, but must be a number from 0 to {most}")
        return value

    def require_complete() -> None:
        if start and len(record) < 3:
            raise InputError("this PathRecord lacks its slid, dlid or sl", path, start)

    for row in lines:
        if listed := _PATH.match(row):
            found = True
            lid, level = whole("LID", listed[2], LAST_LID), whole("SL", listed[3], LEVELS - 1)
            yield PathLevel(int(listed[1], 16), None, lid, level, lines.number)
        elif _RECORD.match(row):
            require_complete()
            found, record, start = True, {}, lines.number
        elif start and (value := _FIELD.match(row)):
            if (name := value[1].lower()) in record:
                raise lines.fault(f"this PathRecord has a second {name}")
            if name in ("slid", "dlid", "sl"):
                record[name] = whole(name, value[2], LEVELS - 1 if name == "sl" else LAST_LID)
                if len(record) == 3:
                    yield PathLevel(None, record["slid"], record["dlid"], record["sl"], start)
        else:
            lines.skip(row, "a source GUID, a destination LID and an SL, such as 0x0002c90300080e84 5 0")
    require_complete()
    lines.finish(found, "service levels; give a .psl file, or what saquery -p prints")


def read_lane_maps(path: Path) -> dict[int, LaneMap]:
    """The switches of opensm-sl2vl.dump, by GUID."""
    maps: dict[int, LaneMap] = {}
    lines, rows = _Lines(path), None
    for row in lines:
        if device := _DEVICE.match(row):
            rows, guid = array("h"), int(device[2], 16)
            if device[1].lower() == "switch":
                if guid in maps:
                    raise lines.fault(f"switch {guid:#018x} has a table on line {maps[guid].line} too")
                maps[guid] = LaneMap(lines.number, rows)
        elif (mapping := _MAPPING.match(row)) and rows is not None:
            lanes = list(map(int, mapping[3].split()))
            if max(lanes) >= LEVELS:
                raise lines.fault(f"there is no lane {max(lanes)}")
            rows.extend([int(mapping[1]), int(mapping[2]), *lanes])
        else:
            lines.skip(row, "an input port, an output port, a colon and 16 lanes, under a switch's heading")
    lines.finish(maps, "SL-to-VL table of a switch; give opensm-sl2vl.dump")
    return maps
