"""The runs of a configuration, numbered as OMNeT++ numbers them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from cowsim.errors import InputError
from cowsim.ini.reading import GENERAL, IniFile, load_ini, parse_overrides
from cowsim.ini.sweep import REPETITION, Sweep, holds
from cowsim.ned.faults import Fault, Place
from cowsim.ned.quoting import unquote


def _in_words(variables: Mapping[str, str]) -> str:
    return ", ".join(f"${name}={value}" for name, value in variables.items())


@dataclass(frozen=True)
class Run:
    ini: Path
    config: str
    number: int
    repetition: int
    # Values as they are written, quotes included. An iteration without a name is "0", "1", ...
    itervars: dict[str, str] = field(hash=False)
    overrides: tuple[str, ...] = ()
    scenario: str = ""  # the variables and the repetition, outermost loop first

    @property
    def measurement(self) -> str:
        """${iterationvars}."""
        return _in_words(self.itervars)

    def name_parts(self) -> list[str]:
        """The variables in a form that is safe in a file name."""
        return [
            f"{name}=" * (not name.isdigit()) + _file_safe(value) for name, value in self.itervars.items()
        ]

    @property
    def file_stem(self) -> str:
        """The default name of the result files, without .sca or .vec."""
        return f"{self.config}-{','.join(self.name_parts())}{'-' * bool(self.itervars)}#{self.repetition}"


def _file_safe(text: str) -> str:
    def escape(byte: int) -> str:
        # OMNeT++ prints the bytes above 127 as negative numbers.
        return {32: "_", 35: "##", 95: "#_"}.get(byte) or f"#{byte | 0xFFFFFF00 * (byte > 127):02x}"

    with suppress(Fault):
        text = unquote(text)
    return re.sub(r"[^A-Za-z0-9+=~.@,;()\[\]!-]", lambda odd: "".join(map(escape, odd[0].encode())), text)


@lru_cache(maxsize=64)
def sweep_of(ini: IniFile, config: str, overrides: tuple[str, ...]) -> Sweep:
    return Sweep(parse_overrides(overrides) + ini.entries(config))


def config_names(ini: Path) -> list[str]:
    """General, then the other sections in the order of the file."""
    return list(load_ini(ini).sections)


@lru_cache(maxsize=8)
def _combinations(sweep: Sweep) -> list[dict[str, str]]:
    return list(sweep.runs())


def _selected(run_filter: str, combinations: list[dict[str, str]], ini: Path) -> Iterable[int]:
    count = len(combinations)
    if not run_filter.strip():
        return range(count)
    if not re.fullmatch(r"[0-9.,\s-]*", run_filter):
        return (
            n for n in range(count) if holds(run_filter, combinations[n] | {"runnumber": str(n)}, Place())
        )
    numbers: dict[int, None] = {}
    for item in run_filter.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:(?:\.\.|-)\s*([0-9]{1,18})\s*)?", item)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise InputError(f"the run filter '{run_filter}' is not a list such as 0,3,5..8")
        first, last = int(span[1]), int(span[2] or span[1])
        if last >= count:
            raise InputError(f"there is no run {last}; the configuration has {count}, numbered from 0", ini)
        numbers |= dict.fromkeys(range(first, last + 1))
    return numbers


def list_runs(
    ini: Path, config: str = GENERAL, run_filter: str = "", overrides: Sequence[str] = ()
) -> list[Run]:
    """Overrides are ini lines that come before all others, like OMNeT++'s command-line options."""
    file, overrides = load_ini(Path(ini)), tuple(overrides)
    combinations = _combinations(sweep_of(file, config, overrides))
    runs = []
    for number in _selected(run_filter, combinations, file.path):
        itervars = dict(combinations[number])
        scenario = _in_words(itervars)
        runs.append(
            Run(file.path, config, number, int(itervars.pop(REPETITION)), itervars, overrides, scenario)
        )
    return runs


def run_listing(runs: Sequence[Run]) -> str:
    """What `opp_run -s -q runs` prints."""
    return "".join(f"Run {run.number}: {run.scenario}\n" for run in runs)
