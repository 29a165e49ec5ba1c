"""Questions about NED types that need no ini file."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cowsim.building.component import OWN, Component
from cowsim.building.network import NetworkBuilder
from cowsim.building.scope import Keys
from cowsim.errors import InputError
from cowsim.ini.options import kind_of
from cowsim.ini.reading import parse_overrides
from cowsim.ned.faults import Place, nearest
from cowsim.ned.library import load_library
from cowsim.ned.values import Plain


class NedModule(NamedTuple):
    name: str  # with any index
    types: tuple[str, ...]  # full names: its type, then the bases and interfaces of that
    gates: dict[str, int]  # sizes


class NedLink(NamedTuple):
    """One direction of a connection. Gates are named without $i or $o."""

    source: str
    source_gate: str
    source_index: int | None
    target: str
    target_gate: str
    target_index: int | None
    channel: dict[str, Plain]  # the parameters that have values, each in its unit
    line: int | None  # of the channel


class NedNetwork(NamedTuple):
    name: str
    modules: list[NedModule]
    links: list[NedLink]


def _known_values(component: Component) -> dict[str, Plain]:
    values = {}
    for name in component.plan.slots:
        with suppress(InputError):
            values[name] = component.value(name)
    return values


def ned_defaults(type_name: str, ned_path: Sequence[Path] = ()) -> dict[str, Plain]:
    """A type's default values, each in its @unit. The name needs its package only if it is ambiguous."""
    library = load_library(ned_path)
    candidates = library.called(type_name)
    ned_type = library.named(candidates[0] if len(candidates) == 1 else type_name, Place())
    return _known_values(NetworkBuilder(library, Keys(), eager=False).top(ned_type))


def ned_network(
    file: Path, name: str | None = None, overrides: Sequence[str] = (), ned_path: Sequence[Path] = ()
) -> NedNetwork:
    """The submodules and connections directly in a file's network, of any module and channel types.

    Only the parameters that shape the network need values; `overrides` are ini lines that give them.
    """
    file = file.resolve()
    library = load_library(ned_path, beside=file.parent, also=file)
    source = next(source for source in library.sources if source.path == file)
    types = [library[source.qualified(definition.name)] for definition in source.parsed.definitions]
    networks = {each.definition.name: each for each in types if each.is_network}
    if name is None and len(networks) != 1:
        raise InputError(f"expected one network, not {', '.join(networks) or 'none'}", file)
    if name is not None and name not in networks:
        raise InputError(f"there is no network {name}{nearest(name, networks)}", file)
    entries = parse_overrides(overrides)
    builder = NetworkBuilder(library, Keys(entries, [kind_of(entry.key) for entry in entries]), eager=False)
    network = builder.build(networks[name or next(iter(networks))])

    children = network.body.children
    modules = []
    for child in children:
        ned_type = child.plan.type
        names = (*(each.name for each in reversed(ned_type.chain)), *sorted(ned_type.interfaces))
        modules.append(NedModule(child.full_name, names, child.gates))
    links = [
        NedLink(
            *(children[a].full_name, a_gate.partition("$")[0], a_index),
            *(children[b].full_name, b_gate.partition("$")[0], b_index),
            _known_values(channel) if channel else {},
            channel.plan.place.line if channel else None,
        )
        for (a, a_gate, a_index), ((b, b_gate, b_index), channel) in network.body.wires.items()
        if OWN not in (a, b)
    ]
    return NedNetwork(network.type_name(), modules, links)
