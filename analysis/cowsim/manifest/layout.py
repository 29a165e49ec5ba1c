"""Numbers the components of a built network, and follows its connections from end to end."""

from typing import TypeAlias

from cowsim.building.component import OWN, Body, Component
from cowsim.manifest.variants import Variants

MOST_PORTS = 2**15 - 1

# Where connections lead: a simple module's number or OWN, a gate, its index, the delay so far,
# and the first rate on the way.
Stop: TypeAlias = tuple[int, str, int | None, int, float]


class Layout:
    """The inside of a compound module, numbered from 1. Equal modules share one."""

    def __init__(self, module: Component, variants: Variants, layouts: dict[Body, "Layout"]) -> None:
        self._body = body = module.body
        self._variants = variants
        # In the order of the NED tree: a parent's number, and the rest of a `module` record.
        self.records: list[tuple[int, str]] = []
        self._is_recorded: dict[Component, bool] = {}
        self._crossings: dict[Component, tuple[int, float]] = {}  # a channel's delay and rate
        self._numbers: list[int] = []
        self._insides: list[Layout | None] = []
        for child in body.children:
            self._add(child, layouts)
        self._add_channels(OWN, 0)

        # From each connected port of a simple module, and from each gate that leads in.
        self.outward: list[tuple[int, int, Stop]] = []
        for child in body.children:
            self._follow_outputs(child)
        self._inward = {start[1:]: self._follow(*start, 0, 0) for start in body.wires if start[0] == OWN}

    def _add(self, child: Component, layouts: dict[Body, "Layout"]) -> None:
        self.records.append((0, module_record(child, self._variants)))
        number, inside = len(self.records), None
        if not child.plan.type.is_simple:
            inside = layouts.get(child.body) or Layout(child, self._variants, layouts)
            layouts[child.body] = inside
            self.records += [(number + parent, rest) for parent, rest in inside.records]
        self._numbers.append(number)
        self._insides.append(inside)
        self._add_channels(child.position, number)

    def _add_channels(self, position: int, owner: int) -> None:
        """A channel that records something follows the submodules of its source gate's owner."""
        for name, channel in self._body.channels.get(position, ()):
            if channel not in self._is_recorded:
                self._is_recorded[channel] = self._variants.is_recorded(channel)
            if self._is_recorded[channel]:
                self.records.append((owner, f"{name} {self._variants.number(channel)} 0"))

    def _follow_outputs(self, child: Component) -> None:
        first, inside = self._numbers[child.position], self._insides[child.position]
        ports = range(0 if inside else child.gates.get("port", 0))
        outward = inside.outward if inside else [(0, port, (OWN, "port$o", port, 0, 0)) for port in ports]
        for source, port, (target, gate, index, delay, gbps) in outward:
            if target != OWN:
                self.outward.append((first + source, port, (first + target, gate, index, delay, gbps)))
            elif stop := self._follow(child.position, gate, index, delay, gbps):
                self.outward.append((first + source, port, stop))

    def _follow(self, position: int, gate: str, index: int | None, delay: int, gbps: float) -> Stop | None:
        while wire := self._body.wires.get((position, gate, index)):
            (position, gate, index), channel = wire
            if channel:
                own_delay, rate = self._crossings.get(channel) or self._cross(channel)
                delay += own_delay
                gbps = gbps or rate
            if position == OWN:
                return OWN, gate, index, delay, gbps
            inside = self._insides[position]
            stop = inside._inward.get((gate, index)) if inside else (0, gate, index, 0, 0)
            if stop is None:
                break
            target, gate, index, further, later_gbps = stop
            delay += further
            gbps = gbps or later_gbps
            if target != OWN:
                return self._numbers[position] + target, gate, index, delay, gbps
        return None

    def _cross(self, channel: Component) -> tuple[int, float]:
        gbps = channel.values.get("gbps")
        self._crossings[channel] = self._variants.delay(channel), gbps if isinstance(gbps, float) else 0
        return self._crossings[channel]


def module_record(module: Component, variants: Variants) -> str:
    ports = module.gates.get("port", 0) if module.plan.type.is_simple else 0
    if ports > MOST_PORTS:
        raise module.plan.place.error(f"{module.path} has {ports:,} ports, past the limit of {MOST_PORTS:,}")
    return f"{module.full_name} {variants.number(module)} {ports}"


def structure_records(network: Component, variants: Variants) -> str:
    """The `module` and `link` records of a manifest."""
    records = [f"module -1 {module_record(network, variants)}\n"]
    layout = Layout(network, variants, {})
    records += [f"module {parent} {rest}\n" for parent, rest in layout.records]
    records += [
        f"link {source} {port} {target} {index} {delay}{f' {gbps!r}' if gbps else ''}\n"
        for source, port, (target, gate, index, delay, gbps) in layout.outward
        if target != OWN and gate == "port$i"
    ]
    return "".join(records)
