"""The ini entries of one run, with its variables filled in."""

import os
import time
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from cowsim.errors import InputError
from cowsim.ini.options import check_option, kind_of
from cowsim.ini.reading import Entry, load_ini
from cowsim.ini.runs import Run, sweep_of
from cowsim.ini.sweep import Sweep, Template
from cowsim.ned.constants import constant
from cowsim.ned.faults import Fault
from cowsim.ned.quoting import unquote
from cowsim.ned.values import as_bool, as_double, as_int, picoseconds

T = TypeVar("T")


def read(entry: Entry, meaning: Callable[[str], T]) -> T:
    try:
        return meaning(entry.value)
    except Fault as fault:
        raise entry.place.blame(fault, entry.key) from None


def truth(text: str) -> bool:
    value = constant(text)
    return value in (1, "true") if value in (0, 1, "true", "false") else as_bool(value)


def _recorded_value(entry: Entry) -> str:
    return read(entry, unquote) if kind_of(entry.key) != "parameter" else entry.value


@lru_cache(maxsize=64)
def _kinds(sweep: Sweep) -> list[str]:
    return [kind_of(template.entry.key) for template in sweep.templates]


class Settings:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.ini = load_ini(run.ini)
        sweep = sweep_of(self.ini, run.config, run.overrides)
        self.kinds = _kinds(sweep)
        self.varying = [len(template.pieces) > 1 for template in sweep.templates]
        self._options: dict[str, Template] = {
            template.entry.key: template for template in reversed(sweep.templates) if template.entry.value
        }
        self.variables = run.itervars | self._predefined()
        self._add_labels()
        self.entries = [self._fill(template) for template in sweep.templates]
        for entry, kind in zip(self.entries, self.kinds, strict=True):
            if kind != "parameter":
                check_option(entry)

    def _predefined(self) -> dict[str, str]:
        run, now = self.run, time.strftime("%Y%m%d-%H:%M:%S")
        # One process resolves many runs a second, and readers merge runs with equal ids.
        job = zlib.crc32(repr((run.ini, run.overrides)).encode())
        return {
            "configname": run.config,
            "datetime": now,
            "datetimef": now.replace(":", ""),
            "inifile": run.ini.name,
            "iterationvars": run.measurement,
            "iterationvarsd": "/".join(run.name_parts()),
            "iterationvarsf": ",".join(run.name_parts()) + "-" * bool(run.itervars),
            "processid": str(os.getpid()),
            "repetition": str(run.repetition),
            "runnumber": str(run.number),
            "runid": f"{run.config}-{run.number}-{now}-{os.getpid()}-{job:08x}",
        }

    def _add_labels(self) -> None:
        run, variables = self.run, self.variables
        variables["network"] = self.text("network", "")
        variables["seedset"] = str(self.integer("seed-set", run.number, 0, 2**31 - 1))
        variables["resultdir"] = self.text("result-dir", "results")
        variables["experiment"] = self.text("experiment-label", run.config)
        variables["measurement"] = self.text("measurement-label", run.measurement)
        variables["replication"] = self.text("replication-label", f"#{run.repetition}")

    def _fill(self, template: Template) -> Entry:
        try:
            return template.fill(self.variables)
        except KeyError as error:
            raise template.entry.place.error(f"${{{error.args[0]}}} has no value yet at this key") from None

    def option(self, name: str) -> Entry | None:
        return self._fill(self._options[name]) if name in self._options else None

    def text(self, name: str, default: str) -> str:
        entry = self.option(name)
        return read(entry, unquote) if entry else default

    def integer(self, name: str, default: int, least: int, most: int) -> int:
        entry = self.option(name)
        if entry is None:
            return default
        number = read(entry, lambda text: as_int(constant(text)))
        if not least <= number <= most:
            raise entry.place.error(f"{name} must be from {least} to {most}")
        return number

    def duration(self, name: str, most_days: int) -> int | None:
        """In picoseconds."""
        entry = self.option(name)
        return (
            read(entry, lambda text: picoseconds(as_double(constant(text), "s"), most_days))
            if entry
            else None
        )

    def network(self) -> Entry:
        entry = self.option("network")
        if entry is None:
            raise InputError(f"the configuration {self.run.config} has no 'network = ...'", self.ini.path)
        return entry

    def ned_path(self) -> list[Path]:
        entry = self.option("ned-path")
        if entry is None:
            return []
        names = read(entry, unquote).replace(":", ";").split(";")
        folders = [entry.place.folder / name.strip() for name in names if name.strip()]
        for folder in folders:
            if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on an overlong name
                raise entry.place.error(f"ned-path: there is no folder {folder}")
        return folders

    def header(self) -> list[tuple[str, ...]]:
        """The first lines of the result files."""
        named = {name: value for name, value in self.run.itervars.items() if not name.isdigit()}
        attributes = self.variables.keys() - self.run.itervars.keys() - {"runid"}
        return [
            ("run", self.variables["runid"]),
            *(("attr", name, self.variables[name]) for name in sorted(attributes)),
            *(("itervar", *variable) for variable in sorted(named.items())),
            *(("config", entry.key, _recorded_value(entry)) for entry in self._recorded_entries()),
        ]

    def _recorded_entries(self) -> list[Entry]:
        entry = self.option("config-recording")
        if entry and entry.value not in ("all", "none"):
            raise entry.place.unsupported(f"config-recording = {entry.value}")
        return [] if entry and entry.value == "none" else self.entries
