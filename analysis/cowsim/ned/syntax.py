"""What a NED file declares."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from cowsim.ned.expressions import Expression
from cowsim.ned.faults import Place


class Property(NamedTuple):
    name: str
    subscript: str
    keys: dict[str, list[str]]
    place: Place

    def first(self, key: str = "") -> str:
        return next(iter(self.keys.get(key, ())), "")


Properties: TypeAlias = dict[tuple[str, str], Property]


def merged(inherited: Properties, added: Properties) -> Properties:
    """Later values replace earlier ones by key and position; an empty one keeps, and a hyphen clears."""
    result = dict(inherited)
    for identity, new in added.items():
        keys = dict(inherited[identity].keys) if identity in inherited else {}
        for key, values in new.keys.items():
            old = keys.get(key, [])
            old = old + [""] * (len(values) - len(old))
            kept = ["" if value == "-" else value or was for value, was in zip(values, old, strict=False)]
            keys[key] = kept + old[len(values) :]
        result[identity] = new._replace(keys=keys)
    return result


class Assignment(NamedTuple):
    expression: Expression
    is_default: bool


class Parameter(NamedTuple):
    name: str
    kind: str  # empty where an inherited parameter is assigned
    assignment: Assignment | None
    properties: Properties
    place: Place

    @property
    def unit(self) -> str:
        return self.properties["unit", ""].first() if ("unit", "") in self.properties else ""


class Gate(NamedTuple):
    name: str
    direction: str  # empty where an inherited gate is sized
    is_vector: bool
    size: Expression | None
    properties: Properties
    place: Place


@dataclass(eq=False)
class Block:
    """The parameters and gates of a type, a submodule or a channel."""

    parameters: list[Parameter] = field(default_factory=list)
    patterns: list[tuple[str, Assignment]] = field(default_factory=list)
    properties: Properties = field(default_factory=dict)
    gates: list[Gate] = field(default_factory=list)


@dataclass(eq=False)
class Part:
    """A submodule or a channel."""

    name: str
    type_name: str  # with `like`, the interface
    block: Block
    place: Place
    is_like: bool = False
    like_type: Assignment | None = None
    size: Expression | None = None
    condition: Expression | None = None


class End(NamedTuple):
    module: str  # empty for a gate of the compound module
    module_index: Expression | None
    gate: str
    half: str  # "$i", "$o" or empty
    gate_index: Expression | None
    takes_next: bool


class Loop(NamedTuple):
    variable: str
    first: Expression
    last: Expression


class Connection(NamedTuple):
    source: End
    target: End
    both_ways: bool
    channel: Part | None
    place: Place


class Group(NamedTuple):
    """Connections under a loop, or under a condition."""

    clause: Loop | Expression
    items: list["Group | Connection"]


@dataclass(eq=False)
class Definition:
    kind: str
    name: str
    extends: list[str]
    likes: list[str]
    block: Block
    inner: list["Definition"]
    submodules: list[Part]
    connections: list[Group | Connection]
    allows_unconnected: bool
    place: Place


class NedFile(NamedTuple):
    imports: list[tuple[str, Place]]
    definitions: list[Definition]
