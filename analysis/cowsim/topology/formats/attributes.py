"""The node and edge attributes that DOT, GML, GraphML, edge lists and networkx graphs share."""

import re
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any

from cowsim.errors import InputError
from cowsim.topology.draft import Cable, Device, Draft, is_whole_number
from cowsim.topology.formats.quantities import metres_of, nanoseconds_of, number_of, with_decimal_point
from cowsim.topology.rates import Rate, parse_rate

Attributes = Mapping[str, str]

ROLES = ("type", "function", "role", "kind")
HOST_ROLES = frozenset(("host", "server", "oob-server", "hca", "ca", "endpoint", "compute"))

_METRES = ("metres", "meters", "length_m", "length (m)")
_NANOSECONDS = ("nanoseconds", "delay_ns", "latency_ns", "delay (ns)", "latency (ns)")
_GBPS = (
    "gbps",
    "gb/s",
    *(f"{name}{unit}" for name in ("rate", "speed", "bandwidth") for unit in ("_gbps", " (gbps)", " (gb/s)")),
)
# These count only where the value has a unit.
_LENGTH, _DELAY, _SPEED = (
    ("length", "cable_length", "distance"),
    ("latency", "delay"),
    ("rate", "speed", "bandwidth", "datarate"),
)
_SOURCE_PORT = ("source_port", "sourceport", "src_port", "tailport")
_TARGET_PORT = ("target_port", "targetport", "dst_port", "headport")
MEASURES = frozenset((*_METRES, "cycles", *_NANOSECONDS, *_GBPS, *_LENGTH, *_DELAY, *_SPEED))
EDGE_ATTRIBUTES = MEASURES | {*_SOURCE_PORT, *_TARGET_PORT}

# igraph, pandas and R write these for a value that is not there.
_NOT_GIVEN = ("", "nan", "na", "n/a", "none", "null", "-")
_PORT = re.compile(r"(?:(?:port|p)[ _]?)?(\d{1,9})(?:\.0)?", re.IGNORECASE | re.ASCII)
_COMPASS = re.compile(r"[ns]?[ew]?|[c_]")


def _first(attributes: Attributes, names: tuple[str, ...]) -> str:
    values = (attributes[name].strip() for name in names if name in attributes)
    return next((value for value in values if value.lower() not in _NOT_GIVEN), "")


def add_node(draft: Draft, key: Hashable, attributes: Attributes, line: int | None) -> None:
    """The names of `attributes` are in lower case."""
    name = attributes.get("name") or attributes.get("label") or str(key)
    device = draft.add_device(key, Device(name, _first(attributes, ROLES).lower() in HOST_ROLES, line))
    if is_whole_number(str(key)):
        device.number = int(str(key))
    if ports := _first(attributes, ("ports",)):
        device.ports = draft.whole_number(ports, "ports", line)
    if hosts := _first(attributes, ("hosts",)):
        for place in range(draft.whole_number(hosts, "hosts", line)):
            # No name: hosts are then called by their numbers.
            host = ("host of", key, place)
            draft.add_device(host, Device("", True, line, number=device.number))
            draft.add_cable(Cable(host, key, line))


def add_edge(
    draft: Draft, a: Hashable, b: Hashable, attributes: Attributes, directed: bool, line: int | None
) -> None:
    cable = Cable(a, b, line, directed=directed)
    if attributes:
        cable.a_port = _port(draft, _first(attributes, _SOURCE_PORT), line)
        cable.b_port = _port(draft, _first(attributes, _TARGET_PORT), line)
    if not MEASURES.isdisjoint(attributes):
        _measure(draft, cable, attributes)
    draft.add_cable(cable)


def _port(draft: Draft, text: str, line: int | None) -> int | None:
    if number := _PORT.fullmatch(text):
        return int(number[1])
    if not _COMPASS.fullmatch(text):
        draft.warn("ports that have names in place of numbers are numbered afresh", line)
    return None


def _measure(draft: Draft, cable: Cable, attributes: Attributes) -> None:
    def figure(
        names: tuple[str, ...], vague: tuple[str, ...], with_unit: Callable[[str], float | None], kind: str
    ) -> float:
        if not (text := _first(attributes, names)):
            return with_unit(_first(attributes, vague)) or 0
        value = with_unit(text) if number_of(text) is None else number_of(text)
        if value is None:
            draft.refuse(f"{names[0]} must be {kind} such as 2.5, not {text[:40]!r}", cable.line)
        return value

    cable.metres = figure(_METRES, _LENGTH, metres_of, "a length")
    cable.nanoseconds = figure(_NANOSECONDS, _DELAY, nanoseconds_of, "a time")
    if cycles := _first(attributes, ("cycles",)):
        cable.cycles = draft.whole_number(cycles, "cycles", cable.line)
    if number_of(speed := _first(attributes, _SPEED)) is None:
        with suppress(ValueError):
            cable.rate = parse_rate(speed)
    if gbps := _first(attributes, _GBPS):
        stated = read_rate(draft, gbps, cable.line)
        cable.rate = cable.rate if cable.rate.name and cable.rate.gbps == stated.gbps else stated
    for names, used, better in (
        (_LENGTH, cable.metres or cable.cycles or cable.nanoseconds, "metres, nanoseconds or cycles"),
        (_DELAY, cable.cycles or cable.nanoseconds, "metres, nanoseconds or cycles"),
        (_SPEED, cable.rate.gbps, "gbps"),
    ):
        for name in (name for name in names if not used and _first(attributes, (name,))):
            draft.warn(f"ignored {name}, whose unit is unknown; call it {better} to use it", cable.line)


def read_rate(draft: Draft, text: str, line: int | None) -> Rate:
    try:
        return Rate() if number_of(text) == 0 else parse_rate(with_decimal_point(text))
    except ValueError as error:
        draft.refuse(str(error), line)


def read_networkx(graph: Any, draft: Draft) -> None:
    def texts(data: Mapping[Any, Any], kind: str) -> dict[str, str]:
        # Where networkx's reader of GraphML leaves the defaults of the keys.
        defaults = graph.graph.get(f"{kind}_default")
        given = {**defaults, **data} if isinstance(defaults, Mapping) else data
        return {str(name).lower(): str(value) for name, value in given.items() if value is not None}

    if not hasattr(graph, "is_directed"):
        raise InputError(f"a topology is a generator, a path or a networkx graph, not {type(graph).__name__}")
    for node, data in graph.nodes(data=True):
        add_node(draft, node, texts(data, "node"), None)
    for a, b, data in graph.edges(data=True):
        attributes = texts(data, "edge")
        if not graph.is_directed():
            # An undirected graph forgets which end was the source.
            attributes = {
                name: attributes[name] for name in attributes.keys() - {*_SOURCE_PORT, *_TARGET_PORT}
            }
        add_edge(draft, a, b, attributes, graph.is_directed(), None)
