"""Builds the tree of modules and channels, top down as OMNeT++ does."""

from collections.abc import Hashable

from cowsim.building.component import Body, Component, ComponentPlan
from cowsim.building.connections import Connector
from cowsim.building.scope import Choice, Keys, Scope
from cowsim.ned.expressions import Expression, Tree
from cowsim.ned.faults import Fault, Place
from cowsim.ned.library import Library
from cowsim.ned.ned_type import NedType
from cowsim.ned.syntax import Part
from cowsim.ned.values import Plain, as_string

LARGEST_NETWORK = 10_000_000
MOST_LOOP_PASSES = 5_000_000
DEEPEST_MODULE = 50


class NetworkBuilder:
    """If `eager`, evaluates every parameter, and equal modules share values and bodies. If not, builds
    only the top level, and evaluates a parameter when something needs it."""

    def __init__(self, library: Library, keys: Keys, eager: bool = True) -> None:
        self._library = library
        self._keys = keys
        self._eager = eager
        self.plans: dict[tuple[NedType, Part | None, Scope, int], ComponentPlan] = {}
        self._type_choices: dict[tuple[Part, Scope], Choice] = {}
        self._channel_plans: dict[tuple[Part, Scope, int], tuple[ComponentPlan, str]] = {}
        self._made = 0
        self._passes = 0

    def top(self, ned_type: NedType) -> Component:
        """A component without a parent, with nothing evaluated yet."""
        name = ned_type.definition.name
        plan = ComponentPlan(ned_type, ned_type.members, self._keys.root().child(name), ned_type.place, 0)
        self.plans[ned_type, None, plan.scope, 0] = plan
        return Component(plan, None, name)

    def build(self, ned_type: NedType) -> Component:
        network = self.top(ned_type)
        self._set_up(network, {})
        self._build_inside(network)
        return network

    def _plan(self, ned_type: NedType, part: Part, scope: Scope, parent: Component) -> ComponentPlan:
        key = (ned_type, part, scope, parent.plan.depth + 1)
        if key not in self.plans:
            self.plans[key] = ComponentPlan(ned_type, ned_type.members_as(part), scope, part.place, key[3])
        return self.plans[key]

    def _chosen_name(self, part: Part, parent: Component, scope: Scope) -> tuple[str, Choice]:
        choice = self._type_choices.get((part, scope)) or scope.choose("typename", part.like_type)
        if choice is None:
            raise part.place.error(f"{parent.path}.{part.name} has no type; set its typename in the ini file")
        self._type_choices[part, scope] = choice
        context = parent if choice.depth is None else parent.ancestor(parent.plan.depth - choice.depth)
        try:
            return as_string(choice.expression.evaluate(context)), choice
        except Fault as fault:
            raise choice.expression.place.blame(fault, f"{parent.path}.{part.name}") from None

    def _type_of(self, part: Part, declarer: NedType, parent: Component, scope: Scope) -> NedType:
        named = self._library.find(part.type_name, declarer, part.place)
        if named.is_interface != part.is_like:
            need = (
                "is not an interface"
                if part.is_like
                else "is an interface; write <...> like " + part.type_name
            )
            raise part.place.error(f"{named.name} {need}")
        if not part.is_like:
            return named
        name, choice = self._chosen_name(part, parent, scope)
        place, tree = choice.expression.place, choice.expression.tree
        # With <routing>, the line to blame is the one that set `routing`.
        if choice.depth is None and tree[0] == "reference" and tree[1][-1][0] in parent.plan.slots:
            place = parent.plan.slots[tree[1][-1][0]].place
        return self._library.implementation(name, named, declarer, place)

    def _plan_channel(
        self, part: Part, declarer: NedType, module: Component, gate: Scope
    ) -> tuple[ComponentPlan, str]:
        key = (part, gate, module.plan.depth)
        if part.is_like or key not in self._channel_plans:
            ned_type = self._type_of(part, declarer, module, gate.child(part.name or "channel"))
            if not ned_type.is_channel:
                raise part.place.error(f"{ned_type.name} is not a channel")
            name = part.name or ned_type.members.property_value("defaultname") or "channel"
            plan = self._plan(ned_type, part, gate.child(name), module)
            self._channel_plans[key] = (plan, name)
        self._count(1, part.place)
        return self._channel_plans[key]

    def _count(self, added: int, place: Place) -> None:
        self._made += added
        if self._made > LARGEST_NETWORK:
            raise place.error(
                f"the network is past the limit of {LARGEST_NETWORK:,} modules, gates and channels"
            )

    def _count_passes(self, added: int, place: Place) -> None:
        self._passes += added
        if self._passes > MOST_LOOP_PASSES:
            raise place.error(f"the loops make more than the limit of {MOST_LOOP_PASSES:,} passes")

    def _set_up(self, module: Component, shared: dict[ComponentPlan, dict[str, Plain]]) -> None:
        """Parameters, then gate sizes."""
        plan = module.plan
        if plan in shared:
            module.values = shared[plan]
        elif self._eager:
            for name in plan.slots:
                module.value(name)
            if not module.is_individual:
                shared[plan] = module.values
        for name, gate in plan.members.gates.items():
            size = gate.size.integer(module) if gate.size else int(not gate.is_vector)
            if gate.size and not 0 <= size <= LARGEST_NETWORK:
                raise gate.size.place.error(
                    f"{module.path}.{name} cannot have {size} gates; the limit is {LARGEST_NETWORK:,}"
                )
            module.gates[name] = size

    def _exists(self, part: Part, parent: Component) -> bool:
        condition = part.condition
        if condition is None:
            return True
        if part.is_like and part.size is None and _replaced(condition.tree, ()) != condition.tree:
            name, _ = self._chosen_name(part, parent, parent.plan.inner_scope.child(part.name))
            condition = Expression(_replaced(condition.tree, ("constant", name)), condition.place)
        return condition.holds(parent)

    def _add_submodules(self, part: Part, declarer: NedType, parent: Component) -> None:
        body = parent.body
        elements = body.by_name[part.name] = []
        if not self._exists(part, parent):
            return
        size = part.size.integer(parent) if part.size else 1
        if size < 0:
            raise part.place.error(f"{parent.path}.{part.name} cannot have {size} elements")
        self._count(size, part.place)
        plans: dict[Scope, ComponentPlan] = {}
        shared: dict[ComponentPlan, dict[str, Plain]] = {}
        for index in range(size) if part.size else [None]:
            scope = parent.plan.inner_scope.child(part.name, index)
            if scope not in plans:
                ned_type = self._type_of(part, declarer, parent, scope)
                if ned_type.is_channel:
                    raise part.place.error(f"{ned_type.name} is a channel, not a module")
                plans[scope] = self._plan(ned_type, part, scope, parent)
            module = Component(plans[scope], parent, part.name, index)
            module.siblings, module.position = size, len(body.children)
            elements.append(module)
            body.children.append(module)
            self._set_up(module, shared)

    def _build_inside(self, module: Component) -> None:
        plan = module.plan
        if plan.depth >= DEEPEST_MODULE:
            raise plan.place.error(f"modules nest deeper than the limit of {DEEPEST_MODULE}")
        body = module.body = Body()
        for part, declarer in plan.type.submodules.values():
            self._add_submodules(part, declarer, module)
        connector = Connector(module, self._plan_channel, self._count_passes, self._eager)
        connector.connect_all()
        gates = sum(sum(child.gates.values()) for child in body.children)
        self._count(gates + connector.copied_channels, plan.place)
        body.size += gates
        bodies: dict[Hashable, Body] = {}
        for child in body.children if self._eager else ():
            if not child.plan.type.is_simple:
                self._share_or_build(child, bodies)
            body.size += 1 + child.body.size

    def _share_or_build(self, module: Component, bodies: dict[Hashable, Body]) -> None:
        likeness = (module.likeness(), *module.gates.values())
        if likeness in bodies:
            module.body = bodies[likeness]
            self._count(module.body.size, module.plan.place)
            return
        module.is_individual = False
        self._build_inside(module)
        if not module.is_individual:
            bodies[likeness] = module.body


_TYPENAME = ("reference", (("typename", None),))


def _replaced(tree: Tree, typename: Tree) -> Tree:
    """In a submodule's condition, `typename` is the type that it would have."""
    if tree == _TYPENAME:
        return typename
    if tree[:1] == ("constant",):
        return tree
    return tuple(_replaced(item, typename) if isinstance(item, tuple) else item for item in tree)
