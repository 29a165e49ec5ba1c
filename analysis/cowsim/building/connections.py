"""Makes the connections inside one compound module."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from cowsim.building.cables import Cable, cables
from cowsim.building.component import OWN, Component, ComponentPlan, GateKey
from cowsim.building.scope import Scope
from cowsim.ned.expressions import Evaluator
from cowsim.ned.faults import Fault, Place, nearest
from cowsim.ned.ned_type import NedType
from cowsim.ned.syntax import Connection, End, Gate, Group, Loop, Part

# Plans a channel, given its declaration, the type that declares it, its module and its source gate's scope.
ChannelPlanner = Callable[[Part, NedType, Component, Scope], tuple[ComponentPlan, str]]
# Is told of the passes that a loop is about to make.
Counter = Callable[[int, Place], None]


def _gate_text(name: str, index: int | None) -> str:
    return name if index is None else f"{name}[{index}]"


# These two are cached so that the cables of a large network share their strings.
@lru_cache(maxsize=2**12)
def _channel_name(gate: str, index: int | None, name: str) -> str:
    return f"{_gate_text(gate, index)}.{name}"


@lru_cache(maxsize=2**8)
def _in_and_out(gate: str) -> tuple[str, str]:
    return f"{gate}$i", f"{gate}$o"


def _halves(gate: Gate) -> tuple[str, ...]:
    return _in_and_out(gate.name) if gate.direction == "inout" else (gate.name,)


def _can_be_shared(channel: Component) -> bool:
    return not (channel.is_individual or channel.plan.has_topology)


class Connector:
    def __init__(self, module: Component, plan_channel: ChannelPlanner, count: Counter, eager: bool) -> None:
        self._module = module
        self._body = module.body
        self._plan_channel = plan_channel
        self._eager = eager
        self._taken: set[GateKey] = set()
        self._count = count
        self._shared: dict[Hashable, Component] = {}
        self._loop_inputs: dict[Part, list[Evaluator]] = {}
        self.copied_channels = 0  # those that `plan_channel` was not asked for

    def connect_all(self) -> None:
        self._module.loop = {}
        chain = self._module.plan.type.chain
        for declarer in chain:
            self._run(declarer.definition.connections, declarer)
        if not any(declarer.definition.allows_unconnected for declarer in chain):
            self._check_all_connected()

    def _run(self, items: Sequence[Group | Connection], declarer: NedType) -> None:
        module = self._module
        for item in items:
            if isinstance(item, Connection):
                try:
                    self._connect(item, declarer)
                except Fault as fault:
                    raise item.place.blame(fault, module.path) from None
            elif isinstance(item.clause, Loop):
                variable, first, last = item.clause
                start, stop = first.integer(module), last.integer(module) + 1
                self._count(max(0, stop - start) * max(1, len(item.items)), last.place)
                self._run_loop(item.items, declarer, variable, range(start, stop))
            elif item.clause.holds(module):
                self._run(item.items, declarer)

    def _run_loop(
        self, items: Sequence[Group | Connection], declarer: NedType, variable: str, passes: range
    ) -> None:
        match items:
            case [Connection() as only] if self._eager and (
                rows := cables(only, self._module, variable, passes)
            ):
                self._lay(rows, only, declarer, variable)
            case _:
                for self._module.loop[variable] in passes:
                    self._run(items, declarer)

    def _lay(self, rows: Iterable[Cable], connection: Connection, declarer: NedType, variable: str) -> None:
        """A cable between free gates takes the channels of an earlier one like it. Others go the long way."""
        wires, channels, taken = self._body.wires, self._body.channels, self._taken
        a_gate, b_gate = connection.source.gate, connection.target.gate
        (a_in, a_out), (b_in, b_out) = _in_and_out(a_gate), _in_and_out(b_gate)
        from_a: dict[Hashable, tuple[str, Component]] = {}
        from_b: dict[Hashable, tuple[str, Component]] = {}
        copies = 0
        for self._module.loop[variable], a, i, b, j, inputs in rows:
            forth, back = from_a.get((a.plan, i, inputs)), from_b.get((b.plan, j, inputs))
            p, q = a.position, b.position
            keys = (p, a_out, i), (q, b_in, j), (q, b_out, j), (p, a_in, i)
            are_free = p != q and taken.isdisjoint(keys)
            if forth and back and are_free and i < a.gates[a_gate] and j < b.gates[b_gate]:
                taken.update(keys)
                wires[keys[0]], wires[keys[2]] = (keys[1], forth[1]), (keys[3], back[1])
                channels.setdefault(p, []).append(forth)
                channels.setdefault(q, []).append(back)
                copies += 2
                continue
            self._run((connection,), declarer)
            forth, back = channels[p][-1], channels[q][-1]
            if p != q and _can_be_shared(forth[1]) and _can_be_shared(back[1]):
                from_a[a.plan, i, inputs], from_b[b.plan, j, inputs] = forth, back
        self._body.size += copies
        self.copied_channels += copies

    def _locate(self, end: End) -> tuple[Component, int, Gate, int | None]:
        module = owner = self._module
        position = OWN
        if end.module:
            owner = module.submodule(
                end.module, end.module_index.integer(module) if end.module_index else None
            )
            position = owner.position
        gate = owner.plan.members.gates.get(end.gate)
        if gate is None:
            raise Fault(
                f"{owner.type_name()} has no gate {end.gate}{nearest(end.gate, owner.plan.members.gates)}"
            )
        if gate.is_vector != (end.takes_next or end.gate_index is not None):
            raise Fault(
                f"the gate {end.gate} " + ("needs an index or ++" if gate.is_vector else "is not a vector")
            )
        if end.gate_index:
            index = end.gate_index.integer(module)
            if not 0 <= index < owner.gates[end.gate]:
                size = owner.gates[end.gate]
                raise Fault(f"{owner.full_name} has no {end.gate}[{index}]; the gate vector has size {size}")
            return owner, position, gate, index
        return (
            owner,
            position,
            gate,
            self._next_index(owner, position, gate, end.half) if gate.is_vector else None,
        )

    def _next_index(self, owner: Component, position: int, gate: Gate, half: str) -> int:
        names = (gate.name + half,) if half else _halves(gate)
        size = owner.gates[gate.name]

        def is_free(index: int) -> bool:
            return not any((position, name, index) in self._taken for name in names)

        # Where indices and ++ are mixed, OMNeT++ 6.1 is observed to pick what a bisection finds,
        # which need not be the first free gate. Routes name ports, so we must pick the same.
        index = bisect_left(range(size), True, key=is_free)
        if index == size and position == OWN:
            index = next(filter(is_free, range(size)), size)
            if index == size:
                raise Fault(f"{gate.name}++ finds no free gate; a module cannot grow its own gate vector")
        owner.gates[gate.name] = max(size, index + 1)
        return index

    def _connect(self, connection: Connection, declarer: NedType) -> None:
        source, target, both_ways, part, _ = connection
        a, a_position, a_gate, a_index = self._locate(source)
        b, b_position, b_gate, b_index = self._locate(target)
        if both_ways and not (
            a_gate.direction == b_gate.direction == "inout" and source.half == target.half == ""
        ):
            raise Fault("<--> joins two inout gates")
        inputs = self._inputs(part) if part and self._eager else None
        if both_ways:
            # Seen from inside, a module's own input is an output.
            a_in, a_out = _in_and_out(a_gate.name)[:: -1 if a_position == OWN else 1]
            b_in, b_out = _in_and_out(b_gate.name)[:: -1 if b_position == OWN else 1]
        else:
            a_out, b_in = _half(a_gate, source, a_position != OWN), _half(b_gate, target, b_position == OWN)
        start, end = (a_position, a_out, a_index), (b_position, b_in, b_index)
        self._wire(start, end, self._channel(part, declarer, a, start, inputs) if part else None)
        if both_ways:
            start, end = (b_position, b_out, b_index), (a_position, a_in, a_index)
            self._wire(start, end, self._channel(part, declarer, b, start, inputs) if part else None)

    def _wire(self, start: GateKey, end: GateKey, channel: Component | None) -> None:
        for key in (start, end):
            if key in self._taken:
                raise Fault(f"{self._describe(key)} is already connected")
            self._taken.add(key)
        self._body.wires[start] = (end, channel)

    def _channel(
        self, part: Part, declarer: NedType, owner: Component, start: GateKey, inputs: Hashable
    ) -> Component:
        position, gate, index = start
        scope = (owner.plan.inner_scope if position == OWN else owner.plan.scope).child(gate, index)
        plan, name = self._plan_channel(part, declarer, self._module, scope)
        name = _channel_name(gate, index, name)
        channel = self._shared.get((plan, inputs))
        if channel is None:
            channel = Component(plan, self._module, name if position == OWN else f"{owner.full_name}.{name}")
            channel.loop = dict(self._module.loop)
            for parameter in plan.slots if self._eager else ():
                channel.value(parameter)
            if inputs is not None and _can_be_shared(channel):
                self._shared[plan, inputs] = channel
        self._body.channels.setdefault(position, []).append((name, channel))
        self._body.size += 1
        return channel

    def _inputs(self, part: Part) -> Hashable:
        """What a channel's values take from the loops, or None if that cannot be told."""
        try:
            if part not in self._loop_inputs:
                expressions = [
                    each.assignment.expression for each in part.block.parameters if each.assignment
                ]
                inputs = dict(item for each in expressions for item in each.loop_inputs().items())
                self._loop_inputs[part] = list(inputs.values())
            return tuple([read(self._module) for read in self._loop_inputs[part]])
        except Fault:
            return None

    def _describe(self, key: GateKey) -> str:
        position, name, index = key
        gate = _gate_text(name.partition("$")[0], index)
        return gate if position == OWN else f"{self._body.children[position].full_name}.{gate}"

    def _check_all_connected(self) -> None:
        module = self._module
        for position, owner in enumerate([module, *self._body.children], OWN):
            for gate in owner.plan.members.gates.values():
                if ("loose", "") in gate.properties or ("directIn", "") in gate.properties:
                    continue
                for index in range(owner.gates[gate.name]) if gate.is_vector else [None]:
                    for key in ((position, name, index) for name in _halves(gate)):
                        if key not in self._taken:
                            place = module.plan.type.place if position == OWN else owner.plan.place
                            raise place.error(
                                f"{module.path}.{self._describe(key)} is not connected; "
                                "`connections allowunconnected:` permits that"
                            )


def _half(gate: Gate, end: End, is_output: bool) -> str:
    """The name of the one-way gate at an end of a connection."""
    suffix, direction = ("$o", "output") if is_output else ("$i", "input")
    if gate.direction == "inout" and end.half == suffix:
        return gate.name + suffix
    if gate.direction != direction or end.half:
        raise Fault(f"this connection needs an {direction} gate where it has {gate.name}{end.half}")
    return gate.name
