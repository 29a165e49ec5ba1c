"""The runs of a configuration, numbered as OMNeT++ numbers them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from cowsim.config.faults import Place
from cowsim.config.ini import GENERAL, IniFile, load_ini, parse_overrides
from cowsim.config.sweep import REPETITION, Sweep, holds
from cowsim.errors import InputError


@dataclass(frozen=True)
class Run:
    ini: Path
    config: str
    number: int
    repetition: int
    # Values as they are written, quotes included. An iteration without a name is "0", "1", ...
    itervars: dict[str, str] = field(hash=False)
    overrides: tuple[str, ...] = ()

    @property
    def measurement(self) -> str:
        """${iterationvars}."""
        return ", ".join(f"${name}={value}" for name, value in self.itervars.items())

    def name_parts(self) -> list[str]:
        """The variables in a form that is safe in a file name."""
        return [
            _file_safe(value if name.isdigit() else f"{name}={value}")
            for name, value in self.itervars.items()
        ]

    @property
    def file_stem(self) -> str:
        """The default name of the result files, without .sca or .vec."""
        return f"{self.config}-{','.join(self.name_parts())}{'-' * bool(self.itervars)}#{self.repetition}"


def _file_safe(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return {" ": "_", "_": "#_", "#": "##", '"': ""}.get(match[0], f"#{ord(match[0]):02x}")

    return re.sub(r'[\x00-\x20_#"/\\:*?<>|\x7f]', escape, text)


@lru_cache(maxsize=64)
def sweep_of(ini: IniFile, config: str, overrides: tuple[str, ...]) -> Sweep:
    return Sweep(parse_overrides(overrides) + ini.entries(config))


def config_names(ini: Path) -> list[str]:
    """General, then the other sections in the order of the file."""
    return list(load_ini(ini).sections)


def _selector(run_filter: str, count: int, ini: Path) -> Callable[[int, dict[str, str]], bool]:
    if not run_filter.strip():
        return lambda _, __: True
    if not re.fullmatch(r"[0-9.,\s-]*", run_filter):
        return lambda _, variables: holds(run_filter, variables, Place())
    numbers: set[int] = set()
    for item in run_filter.split(","):
        span = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:(?:\.\.|-)\s*([0-9]{1,18})\s*)?", item)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise InputError(f"the run filter '{run_filter}' is not a list such as 0,3,5..8")
        first, last = int(span[1]), int(span[2] or span[1])
        if last >= count:
            raise InputError(f"there is no run {last}; the configuration has {count}, numbered from 0", ini)
        numbers.update(range(first, last + 1))
    return lambda number, _: number in numbers


def list_runs(
    ini: Path, config: str = GENERAL, run_filter: str = "", overrides: Sequence[str] = ()
) -> list[Run]:
    """Overrides are ini lines that come before all others, like OMNeT++'s command-line options."""
    file, overrides = load_ini(Path(ini)), tuple(overrides)
    combinations = list(sweep_of(file, config, overrides).runs())
    selects = _selector(run_filter, len(combinations), file.path)
    return [
        Run(file.path, config, number, int(variables.pop(REPETITION)), variables, overrides)
        for number, variables in enumerate(combinations)
        if selects(number, variables)
    ]


def run_listing(runs: Sequence[Run]) -> str:
    """What `opp_run -s -q runs` prints."""
    return "".join(
        f"Run {run.number}: {run.measurement}{', ' * bool(run.itervars)}$repetition={run.repetition}\n"
        for run in runs
    )
