"""What an importer has found in a file, and the rules that all formats share."""

import logging
import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import NoReturn

from cowsim.errors import InputError
from cowsim.topology.choices import Choices
from cowsim.topology.kernel import read_wiring_text
from cowsim.topology.model import Link, Node, Topology
from cowsim.topology.rates import Rate
from cowsim.topology.subnet import Identity, Subnet

MAX_SWITCHES = 16384
MAX_HOSTS = 131072
MAX_LINKS = 2**21
MAX_NESTING = 100

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def is_whole_number(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 24


def warn(source: str, line: int | None, text: str) -> None:
    logging.getLogger("cowsim").warning("cowsim: warning: %s", InputError(text, source, line))


@dataclass(slots=True)
class Device:
    name: str
    is_host: bool
    line: int | None
    ports: int | None = None
    number: int | None = None
    """Devices of a kind are put in the order of these, if all have one."""
    identity: Identity | None = None


@dataclass(slots=True)
class Cable:
    a: Hashable
    b: Hashable
    line: int | None
    a_port: int | None = None
    b_port: int | None = None
    metres: float = 0
    cycles: int = 0
    directed: bool = False
    """An arc: the same cable may be listed again from its other end."""
    rate: Rate = field(default_factory=Rate)
    nanoseconds: float = 0


@dataclass
class Draft:
    source: str
    devices: dict[Hashable, Device] = field(default_factory=dict)
    cables: list[Cable] = field(default_factory=list)
    _warned: set[str] = field(default_factory=set)
    aggregation_nodes: list[Identity] = field(default_factory=list)
    choices: Choices = field(default_factory=Choices)
    _warnings: list[InputError] = field(default_factory=list)

    def refuse(self, cause: str, line: int | None = None) -> NoReturn:
        raise InputError(cause, self.source, line)

    def warn(self, text: str, line: int | None = None) -> None:
        """Each text is given once, with its first line, and only if the file is read to the end."""
        if text not in self._warned:
            self._warned.add(text)
            self._warnings.append(InputError(text, self.source, line))

    def add_device(self, key: Hashable, device: Device) -> Device:
        if key in self.devices:
            self.refuse(f"{key} is declared twice", device.line)
        self.check_device_count(len(self.devices) + 1, device.line)
        self.devices[key] = device
        return device

    def check_device_count(self, count: int, line: int | None) -> None:
        if count > MAX_SWITCHES + MAX_HOSTS:
            self.refuse(f"more than the limit of {MAX_SWITCHES} switches and {MAX_HOSTS} hosts", line)

    def add_cable(self, cable: Cable) -> None:
        if len(self.cables) == 2 * MAX_LINKS:
            self.refuse(f"more than the limit of {MAX_LINKS} links", cable.line)
        self.cables.append(cable)

    def whole_number(self, text: str, meaning: str, line: int | None) -> int:
        digits = text.strip().removesuffix(".0")
        if not is_whole_number(digits):
            self.refuse(f"{meaning} must be a whole number, not {text!r}", line)
        return int(digits)

    def build(self, hosts_per_switch: int | None) -> Topology:
        if not self.devices:
            self.refuse("it names no switches and no hosts", 1)
        switches, hosts = self._ordered(is_host=False), self._ordered(is_host=True)
        number = {key: place for keys in (switches, hosts) for place, key in enumerate(keys)}
        cables = self._pair_arcs(self._usable_cables())
        links = [cable for cable in cables if not self.devices[cable.a].is_host]
        host_links = [cable for cable in cables if self.devices[cable.a].is_host]
        subnet = self._subnet(switches, hosts, host_links)
        _close_up_host_ports(host_links)

        def nodes(keys: list[Hashable]) -> tuple[Node, ...]:
            devices = (self.devices[key] for key in keys)
            return tuple(Node(_UNPRINTABLE.sub(" ", d.name), None if d.is_host else d.ports) for d in devices)

        def numbered(some: list[Cable]) -> tuple[Link, ...]:
            return tuple(
                Link(number[c.a], number[c.b], c.a_port, c.b_port, c.metres, c.cycles, *c.rate, c.nanoseconds)
                for c in some
            )

        text = Topology(nodes(switches), nodes(hosts), numbered(links), numbered(host_links)).wiring_text()
        lines = [None, *(self.devices[key].line for key in switches + hosts)]
        lines += [cable.line for cable in links + host_links]
        topology = read_wiring_text(text, hosts_per_switch, self.source, lines)
        for warning in self._warnings:
            warn(str(warning.file), warning.line, warning.cause)
        return replace(topology, subnet=subnet, notes=tuple(map(str, self._warnings)))

    def _subnet(self, switches: list[Hashable], hosts: list[Hashable], cables: list[Cable]) -> Subnet | None:
        known = {key: device.identity for key, device in self.devices.items() if device.identity}
        if len(known) < len(self.devices):
            return None
        cabled = {(cable.a, cable.a_port) for cable in cables}
        for host in hosts:
            ports = tuple(port for port in known[host].ports if (host, port.number) in cabled)
            known[host] = known[host]._replace(ports=ports)
        identities = (tuple(known[key] for key in keys) for keys in (switches, hosts))
        return Subnet(next(identities), next(identities), tuple(self.aggregation_nodes))

    def _ordered(self, is_host: bool) -> list[Hashable]:
        keys = [key for key, device in self.devices.items() if device.is_host == is_host]
        if all(self.devices[key].number is not None for key in keys):
            keys.sort(key=lambda key: self.devices[key].number or 0)
        return keys

    def _usable_cables(self) -> list[Cable]:
        usable = []
        dropped: dict[str, list[Cable]] = defaultdict(list)
        for cable in self.cables:
            for end in (cable.a, cable.b):
                if end not in self.devices:
                    self.refuse(f"a link leads to {end}, which is not declared", cable.line)
            if cable.a == cable.b:
                dropped["self-loop(s)"].append(cable)
            elif self.devices[cable.a].is_host and self.devices[cable.b].is_host:
                dropped["link(s) between two hosts"].append(cable)
            else:
                usable.append(cable)
        for kind, listed in dropped.items():
            cables = self._pair_arcs(listed)
            first = cables[0]
            self.warn(f"dropped {len(cables)} {kind}, the first at {self.devices[first.a].name}", first.line)
        return usable

    def _pair_arcs(self, listed: Iterable[Cable]) -> list[Cable]:
        """Makes one cable of an arc and its reverse, and turns host links to start at the host."""
        cables: list[Cable] = []
        uneven: dict[str, list[Cable]] = defaultdict(list)
        unanswered: dict[Hashable, deque[Cable]] = defaultdict(deque)
        for arc in listed:
            if arc.directed and (waiting := unanswered.get((arc.b, arc.b_port, arc.a, arc.a_port))):
                for difference in _merge(waiting.popleft(), arc):
                    uneven[difference].append(arc)
                continue
            turned = self.devices[arc.b].is_host
            cables.append(
                replace(arc, a=arc.b, b=arc.a, a_port=arc.b_port, b_port=arc.a_port) if turned else arc
            )
            if arc.directed:
                unanswered[arc.a, arc.a_port, arc.b, arc.b_port].append(cables[-1])
        for word, arcs in uneven.items():
            self.warn(f"{len(arcs)} link(s) are {word} one way than the other; took the {word}", arcs[0].line)
        return cables


def _merge(cable: Cable, back: Cable) -> set[str]:
    """Gives a cable the worse figures of its two directions, and says in what they differ."""
    differences = set()
    for length in ("metres", "cycles", "nanoseconds"):
        shorter, longer = sorted((getattr(cable, length), getattr(back, length)))
        setattr(cable, length, longer)
        if 0 != shorter != longer:
            differences.add("longer")
    if 0 != cable.rate.gbps != back.rate.gbps != 0:
        differences.add("slower")
    cable.rate = min((rate for rate in (cable.rate, back.rate) if rate.gbps), default=Rate())
    return differences


def _close_up_host_ports(host_links: list[Cable]) -> None:
    """A route starts from a host's port 0 unless it says otherwise, so the first cable must be there."""
    named: dict[Hashable, set[int]] = defaultdict(set)
    for cable in host_links:
        if cable.a_port is not None:
            named[cable.a].add(cable.a_port)
    ranks = {host: {port: rank for rank, port in enumerate(sorted(ports))} for host, ports in named.items()}
    for cable in host_links:
        if cable.a_port is not None:
            cable.a_port = ranks[cable.a][cable.a_port]
