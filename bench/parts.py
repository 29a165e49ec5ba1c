"""The benchmark as parts, each a table, of which one may run only some."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rich.table import Table

from bench.contest import Contestant, Median
from cowsim.errors import InputError


@dataclass(frozen=True)
class Part:
    field: Mapping[str, Contestant]  # parts that use one name share its runs
    table: Callable[[Mapping[str, Median]], Table]
    remark: str = ""
    most_rounds: int | None = None  # where a round takes minutes


def chosen(parts: Mapping[str, Part | str], only: str) -> list[Part]:
    """The parts named, with commas, or else all that can run. Text in a part's place says what it needs."""
    names = only.replace(",", " ").lower().split()
    for name in names:
        if name not in parts:
            raise InputError(f"ONLY: there is no part {name!r}; the parts are {', '.join(parts)}")
        if isinstance(parts[name], str):
            raise InputError(f"ONLY: the part {name} needs {parts[name]}")
    return [part for name, part in parts.items() if isinstance(part, Part) and (name in names or not names)]


def by_rounds(parts: Sequence[Part], rounds: int) -> dict[int, dict[str, Contestant]]:
    fields: dict[int, dict[str, Contestant]] = {}
    for part in parts:
        fields.setdefault(min(rounds, part.most_rounds or rounds), {}).update(part.field)
    return fields
