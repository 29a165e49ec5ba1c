"""Expands the ${...} iterations of a configuration into the variables of each run."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cowsim.ini.reading import Entry
from cowsim.ned.constants import constant
from cowsim.ned.faults import Fault, Place, nearest
from cowsim.ned.quoting import STRING, split_outside_brackets
from cowsim.ned.values import Quantity, as_bool, as_double, as_int, checked_string

MOST_RUNS = 100_000
MOST_VARIABLES = 100
REPETITION = "repetition"

_REFERENCE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_NAME = r"\s*([A-Za-z_]\w*)\s*"
_EITHER_QUOTE = rf"{STRING}|'(?:[^'\\\n]|\\.)*+'"
_RANGE = re.compile(r'([^"]+?)\.\.([^"]+?)(?:(?<![A-Za-z])step(?![A-Za-z])([^"]+))?')

PREDEFINED = frozenset(
    "runid inifile configname runnumber network experiment measurement replication processid datetime "  # noqa: SIM905
    "datetimef resultdir repetition seedset iterationvars iterationvarsf iterationvarsd".split()
)


class Variable(NamedTuple):
    name: str
    items: str
    follows: str  # the variable after "!"
    place: Place

    def needs(self) -> set[str]:
        return {braced or bare for braced, bare in _REFERENCE.findall(self.items)} | {self.follows} - {""}


class Template(NamedTuple):
    """An entry whose value is text and the names of variables, in turn."""

    entry: Entry
    pieces: list[str]

    def fill(self, variables: Mapping[str, str]) -> Entry:
        if len(self.pieces) == 1:
            return self.entry
        value = "".join(variables[piece] if odd % 2 else piece for odd, piece in enumerate(self.pieces))
        return self.entry._replace(value=value)


def substitute(text: str, variables: Mapping[str, str]) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if name not in variables:
            raise Fault(f"there is no iteration variable ${name}{nearest(name, variables)}")
        return variables[name]

    return checked_string(_REFERENCE.sub(value, text))


def _closing_brace(text: str, start: int) -> int:
    depth = 0
    for match in re.compile(rf"{STRING}|[{{}}]").finditer(text, start):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return match.start()
    raise Fault("${ has no closing brace")


class _Range(NamedTuple):
    first: float
    step: float
    length: int


def _bound(text: str) -> float:
    value = constant(text)
    if isinstance(value, Quantity):
        raise Fault(f"a range takes no unit; write it after the braces, as in ${{1..5}}{value.unit}")
    return as_double(value)


def _parse_items(text: str) -> list[str | _Range]:
    items: list[str | _Range] = []
    for item in filter(None, map(str.strip, split_outside_brackets(text, ",", _EITHER_QUOTE))):
        if span := '"' not in item and _RANGE.fullmatch(item):
            first, last, step = (_bound(part or "1") for part in span.groups())
            if step == 0:
                raise Fault(f"the range {item} never ends")
            steps = (last - first) / step
            if not steps < MOST_RUNS:
                raise Fault(f"the range {item} has more than the limit of {MOST_RUNS:,} values")
            items.append(_Range(first, step, math.floor(max(-1, steps + 1e-6)) + 1))
        elif re.fullmatch(r"[0-9]+\s*\.\.|\.\.\s*[0-9]+", item):
            raise Fault(f"the range {item} needs both ends")
        else:
            items.append(item)
    return items


def _values(variable: Variable, outer: Mapping[str, str]) -> list[str]:
    try:
        items = _parse_items(substitute(variable.items, outer))
    except Fault as fault:
        raise variable.place.blame(fault, f"${variable.name}") from None
    if sum(1 if isinstance(item, str) else item.length for item in items) > MOST_RUNS:
        raise variable.place.error(f"${variable.name} has more than the limit of {MOST_RUNS:,} values")
    values = []
    for item in items:
        if isinstance(item, str):
            values.append(item)
        else:
            values += (f"{item.first + item.step * k:g}" for k in range(item.length))
    return values


class Sweep:
    def __init__(self, entries: list[Entry]) -> None:
        self.variables: dict[str, Variable] = {}
        self.templates = [self._template(entry) for entry in entries]
        for template in self.templates:
            for name in template.pieces[1::2]:
                if name not in self.variables and name not in PREDEFINED:
                    known = nearest(name, [*self.variables, *PREDEFINED])
                    raise template.entry.place.error(f"there is no variable ${{{name}}}{known}")
        options = {entry.key: entry for entry in reversed(entries)}
        self._constraint = options.get("constraint")
        self._add_repetition(options.get("repeat"))
        self._loops = self._nest(options.get("iteration-nesting-order"))

    def _template(self, entry: Entry) -> Template:
        text, pieces, done = entry.value, [], 0
        try:
            while (start := text.find("${", done)) >= 0:
                end = _closing_brace(text, start + 1)
                pieces += [text[done:start], self._variable_in(text[start + 2 : end], entry.place)]
                done = end + 1
        except Fault as fault:
            raise entry.place.blame(fault) from None
        return Template(entry, [*pieces, text[done:]])

    def _variable_in(self, body: str, place: Place) -> str:
        if reference := re.fullmatch(_NAME, body):
            return reference[1]
        if named := re.match(rf"{_NAME}=(?!=)", body):
            name, body = named[1], body[named.end() :]
        else:
            name = str(sum(map(str.isdigit, self.variables)))
        if name in PREDEFINED:
            raise Fault(f"${name} is a predefined variable; choose another name")
        if name in self.variables:
            raise Fault(f"the variable ${name} is also defined at {self.variables[name].place}")
        if len(self.variables) >= MOST_VARIABLES:
            raise Fault(f"more than the limit of {MOST_VARIABLES} iteration variables")
        if place.file is None:
            raise Fault("an iteration must be in an ini file, as OMNeT++ takes none from the command line")
        parallel = re.search(r"!\s*(\$?)(\w+)\s*$", body)
        if parallel and parallel[1]:
            raise Fault(f"write ! {parallel[2]}, without the $, for a parallel iteration")
        items = body[: parallel.start()] if parallel else body
        if not items.strip():
            raise Fault(f"${name} has no values")
        self.variables[name] = Variable(name, items, parallel[2] if parallel else "", place)
        return name

    def _add_repetition(self, repeat: Entry | None) -> None:
        count, place = 1, repeat.place if repeat else Place()
        try:
            count = as_int(constant(repeat.value)) if repeat else 1
        except Fault as fault:
            raise place.blame(fault, "repeat") from None
        if not 1 <= count <= MOST_RUNS:
            raise place.error(f"repeat must be from 1 to {MOST_RUNS:,}")
        self.variables[REPETITION] = Variable(REPETITION, f"0..{count - 1}", "", place)

    def _nest(self, order: Entry | None) -> list[Variable]:
        """Outermost first, each variable inside those that it needs."""
        names = list(self.variables)
        if order:
            asked = order.value.replace(",", " ").split()
            for name in sorted(set(asked) - {"*", *names}):
                raise order.place.error(f"there is no iteration variable ${name}{nearest(name, names)}")
            rest = [name for name in names if name not in asked]
            star = asked.index("*") if "*" in asked else len(asked)
            names = [*asked[:star], *rest, *asked[star + 1 :]]
        waiting = [self.variables[name] for name in dict.fromkeys(names) if name != "*"]
        for variable in waiting:
            for name in sorted(variable.needs() - self.variables.keys()):
                raise variable.place.error(f"there is no iteration variable ${name}{nearest(name, names)}")
        loops: dict[str, Variable] = {}
        while waiting:
            ready = next((variable for variable in waiting if variable.needs() <= loops.keys()), None)
            if ready is None:
                raise waiting[0].place.error(f"${waiting[0].name} depends on a circle of iteration variables")
            waiting.remove(ready)
            loops[ready.name] = ready
        return list(loops.values())

    def runs(self) -> Iterator[dict[str, str]]:
        """The variables of each run, in the order of the run numbers."""
        fixed = {loop.name: _values(loop, {}) for loop in self._loops if not _REFERENCE.search(loop.items)}
        sizes = {name: len(values) for name, values in fixed.items() if not self.variables[name].follows}
        widest = self.variables[max(sizes, key=sizes.__getitem__)].place
        too_many = widest.error(f"the sweep has more than the limit of {MOST_RUNS:,} combinations")
        if math.prod(sizes.values()) > MOST_RUNS:
            raise too_many
        budget = MOST_RUNS
        values: dict[str, str] = {}
        positions: dict[str, int] = {}

        def combinations(depth: int) -> Iterator[None]:
            nonlocal budget
            loop = self._loops[depth] if depth < len(self._loops) else None
            choices = [] if loop is None else fixed.get(loop.name) or _values(loop, values)
            budget -= not choices
            if budget < 0:
                raise too_many
            if loop is None:
                yield
                return
            if loop.follows and positions[loop.follows] >= len(choices):
                raise loop.place.error(f"${loop.name} has fewer values than ${loop.follows}")
            for position in [positions[loop.follows]] if loop.follows else range(len(choices)):
                values[loop.name], positions[loop.name] = choices[position], position
                yield from combinations(depth + 1)

        for _ in combinations(0):
            if (
                not self._constraint
                or not self._constraint.value
                or holds(self._constraint.value, values, self._constraint.place)
            ):
                yield {loop.name: values[loop.name] for loop in self._loops}


def holds(condition: str, variables: Mapping[str, str], place: Place) -> bool:
    try:
        return as_bool(constant(substitute(condition, variables)))
    except Fault as fault:
        raise place.blame(fault, condition) from None
