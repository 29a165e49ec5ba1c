"""A module or channel of a network: what expressions are evaluated in."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import NamedTuple

from cowsim.building.scope import Choice, Scope
from cowsim.building.wiring import WiringTables, load_wiring
from cowsim.ned.faults import Fault, Lacking, Place, nearest
from cowsim.ned.ned_type import Members, NedType
from cowsim.ned.randomness import Program, is_random, random_program
from cowsim.ned.syntax import Parameter
from cowsim.ned.values import (
    Plain,
    Quantity,
    Value,
    as_bool,
    as_double,
    as_int,
    as_string,
    picoseconds,
    show,
)

LONGEST_PARAMETER_CHAIN = 100


class Slot(NamedTuple):
    """A parameter, and where its value comes from."""

    parameter: Parameter
    unit: str
    convert: Callable[[Value], Plain] | None
    choice: Choice | None

    @property
    def place(self) -> Place:
        return self.choice.expression.place if self.choice else self.parameter.place

    def with_unit(self, value: Plain) -> Value:
        return Quantity(value, self.unit) if self.unit and not isinstance(value, str | bool) else value


def _as_one_of(choices: list[str], value: Value) -> str:
    if as_string(value) not in choices:
        raise Fault(f"{show(value)} is not one of {', '.join(choices)}")
    return as_string(value)


@lru_cache(maxsize=2**10)
def _declared(members: Members) -> list[tuple[str, Parameter, str, Callable[[Value], Plain] | None, bool]]:
    """What no run changes: each parameter with its name, unit and converter, and whether it is volatile."""
    declared = []
    for name, parameter in members.parameters.items():
        unit, choices = parameter.unit, parameter.properties.get(("enum", ""))
        converters: dict[str, Callable[[Value], Plain]] = {
            "bool": as_bool,
            "string": partial(_as_one_of, choices.keys.get("", [])) if choices else as_string,
            "int": partial(as_int, unit=unit),
            "double": partial(as_double, unit=unit),
        }
        kind = parameter.kind.removeprefix("volatile ")
        declared.append(
            (name, parameter._replace(kind=kind), unit, converters.get(kind), kind != parameter.kind)
        )
    return declared


class ComponentPlan:
    """What components of one type, declaration and scope have in common."""

    def __init__(self, ned_type: NedType, members: Members, scope: Scope, place: Place, depth: int) -> None:
        self.type = ned_type
        self.members = members
        self.scope = scope
        self.inner_scope = scope.inside(members.pattern_blocks, depth)
        self.place = place
        self.depth = depth
        self.slots: dict[str, Slot] = {}
        self.volatile: set[str] = set()
        self.consulted: set[str] = set()  # the parameters on whose values something else depends
        for name, parameter, unit, convert, is_volatile in _declared(members):
            if is_volatile:
                self.volatile.add(name)
            self.slots[name] = Slot(parameter, unit, convert, scope.choose(name, parameter.assignment))
        self.has_topology = "topology" in self.slots


# A gate is a submodule's position (or OWN), a name with any $i or $o, and an index.
GateKey = tuple[int, str, int | None]
OWN = -1


class Body:
    """The inside of a compound module, which equal elements of a vector share."""

    __slots__ = ("by_name", "channels", "children", "size", "wires")

    def __init__(self) -> None:
        self.children: list[Component] = []
        self.by_name: dict[str, list[Component]] = {}
        self.wires: dict[GateKey, tuple[GateKey, Component | None]] = {}
        self.channels: dict[int, list[tuple[str, Component]]] = {}  # by the owner of the source gate
        self.size = 0  # modules, gates and channels at all depths


_EMPTY = Body()
_NO_LOOP: dict[str, int] = {}


class Component:
    __slots__ = (
        "body",
        "gates",
        "index",
        "is_individual",
        "loop",
        "name",
        "parent",
        "pending",
        "plan",
        "position",
        "siblings",
        "tables",
        "values",
    )

    def __init__(
        self, plan: ComponentPlan, parent: Component | None, name: str, index: int | None = None
    ) -> None:
        self.plan = plan
        self.parent = parent
        self.name = name
        self.index = index
        self.siblings = 1
        self.position = OWN
        self.values: dict[str, Plain] = {}
        self.pending: tuple[str, ...] = ()
        self.gates: dict[str, int] = {}
        self.body = _EMPTY
        self.loop = _NO_LOOP
        self.tables: WiringTables | None = None if parent is None or plan.has_topology else parent.tables
        self.is_individual = False  # an expression has asked for its index or name

    @property
    def full_name(self) -> str:
        return self.name if self.index is None else f"{self.name}[{self.index}]"

    @property
    def path(self) -> str:
        return f"{self.parent.path}.{self.full_name}" if self.parent else self.name

    def value(self, name: str) -> Plain:
        """In the parameter's unit."""
        if name in self.values:
            return self.values[name]
        parameter, unit, convert, choice = self.plan.slots[name]
        if convert is None:
            raise parameter.place.unsupported(f"the {parameter.kind} parameter {name}")
        if choice is None:
            raise parameter.place.error(f"{self.path}.{name} has no default; give it a value in the ini file")
        expression, depth = choice
        if name in self.pending:
            raise expression.place.error(f"the value of {self.path}.{name} depends on itself")
        outer = self.pending
        if len(outer) >= LONGEST_PARAMETER_CHAIN:
            raise expression.place.error(
                f"parameters depend on each other in a chain past the limit of {LONGEST_PARAMETER_CHAIN}"
            )
        self.pending = (*outer, name)
        try:
            context = self if depth is None else self.ancestor(self.plan.depth - depth)
            if name in self.plan.volatile and is_random(expression.tree):
                self.values[name] = random_program(expression, context, parameter.kind, unit)
            else:
                self.values[name] = convert(expression.evaluate(context))
        except Fault as fault:
            raise expression.place.blame(fault, f"{self.path}.{name}") from None
        except RecursionError:
            raise expression.place.error(f"{name} depends on too long a chain of parameters") from None
        finally:
            self.pending = outer
        return self.values[name]

    def likeness(self) -> tuple[Hashable, ...]:
        """Equal for components of one plan and equal values, once all are evaluated."""
        return self.plan, *map(self.values.get, self.plan.slots)

    def parameter(self, name: str) -> Value:
        slot = self.plan.slots.get(name)
        if slot is None:
            if self.parent and name in self.parent.plan.slots:
                raise Fault(f"{self.type_name()} has no parameter {name}; did you mean parent.{name}?")
            raise Fault(
                f"{self.type_name()} has no parameter {name} (text needs double quotes)"
                + nearest(name, self.plan.slots)
            )
        self.plan.consulted.add(name)
        value = self.values[name] if name in self.values else self.value(name)
        if isinstance(value, Program):
            raise Lacking(f"the use of the random parameter {name} in another expression")
        return slot.with_unit(value)

    def duration(self, name: str) -> int:
        """In picoseconds."""
        try:
            return picoseconds(as_double(self.parameter(name), "s"))
        except Fault as fault:
            raise self.plan.slots[name].place.blame(fault, f"{self.path}.{name}") from None

    def type_name(self) -> str:
        return self.plan.type.name

    def own_index(self) -> int:
        if self.index is None:
            raise Fault(f"{self.path} has no index, as it is not in a vector")
        self.is_individual = True
        return self.index

    def own_name(self) -> str:
        self.is_individual = True
        return self.full_name.rpartition(".")[2]

    def own_path(self) -> str:
        self.is_individual = True
        return f"{self.parent.own_path()}.{self.full_name}" if self.parent else self.name

    def vector_size(self) -> int:
        return self.siblings

    def ancestor(self, levels: int) -> Component:
        component = self
        for _ in range(levels):
            if component.parent is None:
                raise Fault(f"the network {component.name} has no parent")
            component = component.parent
        return component

    def elements(self, name: str) -> list[Component]:
        if name not in self.body.by_name:
            declared = self.plan.type.submodules
            if name in declared:
                raise Fault(f"the submodule {name} is used before its declaration")
            raise Fault(f"{self.type_name()} has no submodule {name}{nearest(name, declared)}")
        return self.body.by_name[name]

    def submodule(self, name: str, index: int | None) -> Component:
        elements = self.elements(name)
        if 0 <= (index or 0) < len(elements) and (found := elements[index or 0]).index == index:
            return found
        if (index is None) != (self.plan.type.submodules[name][0].size is None):
            raise Fault(
                f"{name} is a vector and needs an index" if index is None else f"{name} is not a vector"
            )
        if index is None:
            raise Fault(f"the submodule {name} does not exist, as its condition is false")
        raise Fault(f"there is no {name}[{index}]; the vector has {len(elements)} elements")

    def size_of(self, name: str) -> int:
        if name in self.gates:
            return self.gates[name]
        if name in self.plan.members.gates:
            raise Fault(f"the size of the gate {name} is not known yet")
        elements = self.elements(name)
        return elements[0].siblings if elements else 0

    def wiring(self) -> WiringTables:
        if self.tables is None:
            if self.plan.has_topology:
                slot = self.plan.slots["topology"]
                hosts = as_int(self.value("hostsPerSwitch")) if "hostsPerSwitch" in self.plan.slots else None
                self.tables = load_wiring(self.file("topology")[0], hosts, slot.place)
            elif self.parent:
                self.tables = self.parent.wiring()
            else:
                raise Fault("the wiring functions need an enclosing module with a `topology` parameter")
        return self.tables

    def file(self, name: str) -> tuple[str, bool]:
        """A file parameter's absolute path and True, or False with an empty value or a generator."""
        slot, text = self.plan.slots[name], str(self.value(name))
        if "\0" in text:
            raise slot.place.error(f"{name}: a file name cannot hold a NUL character")
        if not text:
            return "", False
        path = os.path.realpath(slot.place.folder / text)
        if ("outputFile", "") in slot.parameter.properties:
            return path, True
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on an overlong name
            return path, True
        marked = slot.parameter.properties.get(("inputFile", ""))
        if (marked is None or marked.first() == "optional") and re.match(r"\w+:", text):
            return text, False
        raise slot.place.error(f"{name}: there is no file {path}")
