"""The node and edge attributes that DOT, GML, GraphML and networkx graphs share."""

import math
import re
from collections.abc import Hashable, Mapping
from typing import Any

from cowsim.errors import InputError
from cowsim.topology.draft import Cable, Device, Draft, is_whole_number
from cowsim.topology.rates import Rate, parse_rate

Attributes = Mapping[str, str]

_METRES = ("metres", "meters", "length_m", "length (m)")
_WITHOUT_UNIT = ("length", "cable_length", "distance", "latency", "delay")
_SOURCE_PORT = ("source_port", "sourceport", "src_port", "tailport")
_TARGET_PORT = ("target_port", "targetport", "dst_port", "headport")
_NANOSECONDS = ("nanoseconds", "delay_ns", "latency_ns")
EDGE_ATTRIBUTES = frozenset(
    (*_METRES, *_WITHOUT_UNIT, "cycles", *_NANOSECONDS, "gbps", "rate", *_SOURCE_PORT, *_TARGET_PORT)
)


def _first(attributes: Attributes, names: tuple[str, ...]) -> str:
    return next((attributes[name] for name in names if attributes.get(name)), "")


def add_node(draft: Draft, key: Hashable, attributes: Attributes, line: int | None) -> None:
    """The names of `attributes` are in lower case."""
    name = _first(attributes, ("name", "label")) or str(key)
    is_host = attributes.get("type", "").strip().lower() == "host"
    device = draft.add_device(key, Device(name, is_host, line))
    if is_whole_number(str(key)):
        device.number = int(str(key))
    if attributes.get("ports"):
        device.ports = draft.whole_number(attributes["ports"], "ports", line)
    if attributes.get("hosts"):
        for place in range(draft.whole_number(attributes["hosts"], "hosts", line)):
            # No name: hosts are then called by their numbers.
            host = ("host of", key, place)
            draft.add_device(host, Device("", True, line, number=device.number))
            draft.add_cable(Cable(host, key, line))


def add_edge(
    draft: Draft, a: Hashable, b: Hashable, attributes: Attributes, directed: bool, line: int | None
) -> None:
    cable = Cable(a, b, line, directed=directed)
    if attributes:
        ports = (_first(attributes, names) for names in (_SOURCE_PORT, _TARGET_PORT))
        # A port of a drawing may be a word, such as "n" for north.
        digits = (port.removesuffix(".0") for port in ports)
        cable.a_port, cable.b_port = (int(port) if is_whole_number(port) else None for port in digits)
        if metres := _first(attributes, _METRES):
            cable.metres = _length(draft, metres, line)
        if attributes.get("cycles"):
            cable.cycles = draft.whole_number(attributes["cycles"], "cycles", line)
        if nanoseconds := _first(attributes, _NANOSECONDS):
            cable.nanoseconds = _length(draft, nanoseconds, line)
        if (rate := attributes.get("rate", "")).lower().endswith(("dr", "dr10")):
            cable.rate = read_rate(draft, rate, line)
        elif attributes.get("gbps"):
            cable.rate = read_rate(draft, attributes["gbps"], line)
        if not (cable.metres or cable.cycles) and (vague := attributes.keys() & _WITHOUT_UNIT):
            draft.warn(
                f"ignored {min(vague)}, whose unit is unknown; call it metres or cycles to use it", line
            )
    draft.add_cable(cable)


def read_rate(draft: Draft, text: str, line: int | None) -> Rate:
    try:
        return Rate() if text in ("0", "0.0") else parse_rate(text)
    except ValueError as error:
        draft.refuse(str(error), line)


def _length(draft: Draft, text: str, line: int | None) -> float:
    try:
        # With three digits after it, a comma might mark thousands.
        metres = float(re.sub(r",(?!\d{3}$)", ".", text))
    except ValueError:
        metres = math.nan
    if not 0 <= metres < math.inf:
        draft.refuse(f"metres must be a length such as 2.5, not {text!r}", line)
    return metres


def read_networkx(graph: Any, draft: Draft) -> None:
    def texts(data: Mapping[Any, Any]) -> dict[str, str]:
        return {str(name).lower(): str(value) for name, value in data.items() if value is not None}

    if not hasattr(graph, "is_directed"):
        raise InputError(f"a topology is a generator, a path or a networkx graph, not {type(graph).__name__}")
    for node, data in graph.nodes(data=True):
        add_node(draft, node, texts(data), None)
    for a, b, data in graph.edges(data=True):
        attributes = texts(data)
        if not graph.is_directed():
            # An undirected graph forgets which end was the source.
            attributes = {
                name: attributes[name] for name in attributes.keys() - {*_SOURCE_PORT, *_TARGET_PORT}
            }
        add_edge(draft, a, b, attributes, graph.is_directed(), None)
