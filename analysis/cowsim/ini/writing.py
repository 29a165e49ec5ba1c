"""The only module that writes ini text."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import takewhile
from pathlib import Path
from typing import ParamSpec

from cowsim.ini.description import Assignments, IniValue, Quantity, Remarked, RunDescription, Verbatim
from cowsim.ini.reading import GENERAL
from cowsim.ned.quoting import ned_string

_Arguments = ParamSpec("_Arguments")


def ini_value(value: IniValue) -> str:
    match value:
        case Remarked(plain, remark):
            return f"{ini_value(plain)}  {_comment(remark)}"
        case Verbatim(text):
            return text
        case Quantity(number, unit):
            return f"{ini_value(number)}{unit}"
        case Path():
            return ned_string(str(value.absolute()))
        case str():
            return ned_string(value)
        case bool():
            return "true" if value else "false"
        case _:
            return str(value)  # exact for a float, and unlike repr() also right for numpy's


def ini_lines(assignments: Assignments) -> list[str]:
    """For a file, or for the overrides of a `Job`."""
    return [f"{key} = {ini_value(value)}" for key, value in assignments.items() if value is not None]


def as_lines(function: Callable[_Arguments, Assignments]) -> Callable[_Arguments, list[str]]:
    """The same function, giving ini lines."""

    @wraps(function)
    def lines(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> list[str]:
        return ini_lines(function(*arguments, **named))

    return lines


def _comment(text: str) -> str:
    """A line break would end the comment, and a final backslash would join the next line to it."""
    line = " ".join(text.splitlines())
    return f"# {line} #" if line.endswith("\\") else f"# {line}"


def ini_text(configs: Mapping[str, RunDescription], remarks: Iterable[str] = ()) -> str:
    """A section for each configuration. The last lines of several, where they are equal, go to [General]."""
    sections = {name: ini_lines(run.assignments()) for name, run in configs.items()}
    if GENERAL in sections and len(sections) > 1:
        raise ValueError(f"other configurations would inherit from {GENERAL}")
    if len(sections) > 1:
        from_the_end = zip(*map(reversed, sections.values()), strict=False)
        shared = [lines[0] for lines in takewhile(lambda lines: len(set(lines)) == 1, from_the_end)][::-1]
        own = {name: lines[: len(lines) - len(shared)] for name, lines in sections.items()}
        sections = {GENERAL: shared} | own
    overrides = dict.fromkeys(line for run in configs.values() for line in run.overrides)
    comments = [*remarks, *(f"run with --set {line}" for line in overrides)]
    blocks = [list(map(_comment, comments))] if comments else []
    blocks += ([f"[{name}]" if name == GENERAL else f"[Config {name}]", *sections[name]] for name in sections)
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks)
