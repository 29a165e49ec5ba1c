"""A NED type together with what it inherits."""

from cowsim.ned.faults import nearest
from cowsim.ned.syntax import Block, Definition, Gate, Parameter, Part, Properties, merged


class Members:
    """Parameters, gates and properties, built up block by block from the base type down."""

    def __init__(self, owner: str, inherited: "Members | None", block: Block) -> None:
        self.parameters: dict[str, Parameter] = dict(inherited.parameters) if inherited else {}
        self.gates: dict[str, Gate] = dict(inherited.gates) if inherited else {}
        self.properties: Properties = merged(inherited.properties if inherited else {}, block.properties)
        self.pattern_blocks: tuple[Block, ...] = inherited.pattern_blocks if inherited else ()
        if block.patterns:
            self.pattern_blocks += (block,)
        for parameter in block.parameters:
            self._add_parameter(owner, parameter)
        for gate in block.gates:
            self._add_gate(owner, gate)

    def _add_parameter(self, owner: str, new: Parameter) -> None:
        old = self.parameters.get(new.name)
        if old is None:
            if not new.kind:
                raise new.place.error(
                    f"{owner} has no parameter {new.name}{nearest(new.name, self.parameters)}"
                )
            self.parameters[new.name] = new
            return
        if new.kind:
            raise new.place.error(f"{owner} already has a parameter {new.name}, from {old.place}")
        if new.unit and new.unit != old.unit:
            raise new.place.error(f"the unit of {new.name} cannot be changed")
        if new.assignment and old.assignment and not old.assignment.is_default:
            raise new.place.error(
                f"{new.name} is fixed at {old.assignment.expression.place}; only a default can change"
            )
        assignment = new.assignment or old.assignment
        properties = merged(old.properties, new.properties)
        self.parameters[new.name] = old._replace(assignment=assignment, properties=properties)

    def _add_gate(self, owner: str, new: Gate) -> None:
        old = self.gates.get(new.name)
        if old is None:
            if not new.direction:
                raise new.place.error(f"{owner} has no gate {new.name}{nearest(new.name, self.gates)}")
            self.gates[new.name] = new
            return
        if new.direction:
            raise new.place.error(f"{owner} already has a gate {new.name}, from {old.place}")
        if new.is_vector and not old.is_vector:
            raise new.place.error(f"the gate {new.name} of {owner} is not a vector")
        properties = merged(old.properties, new.properties)
        self.gates[new.name] = old._replace(size=new.size or old.size, properties=properties)

    def property_value(self, name: str) -> str:
        return self.properties[name, ""].first() if (name, "") in self.properties else ""


class NedType:
    def __init__(
        self, name: str, definition: Definition, bases: list["NedType"], likes: list["NedType"]
    ) -> None:
        self.name = name
        self.definition = definition
        self.place = definition.place
        self.is_simple = definition.kind == "simple"
        self.is_interface = definition.kind.endswith("interface")
        self.is_channel = definition.kind.startswith("channel")
        marked = definition.block.properties.get(("isNetwork", ""))
        self.is_network = definition.kind == "network" or (marked is not None and marked.first() != "false")

        base = bases[0] if bases and not self.is_interface else None
        self.chain: tuple[NedType, ...] = (*base.chain, self) if base else (self,)
        self.members: Members = Members(definition.name, base.members if base else None, definition.block)
        self.interfaces: set[str] = {name} if self.is_interface else set()
        self.interfaces.update(*(other.interfaces for other in bases + likes))

        # With the type that declares each, where its type name is looked up.
        self.submodules: dict[str, tuple[Part, NedType]] = dict(base.submodules) if base else {}
        for part in definition.submodules:
            if part.name in self.submodules:
                raise part.place.error(f"{definition.name} already has a submodule {part.name}")
            self.submodules[part.name] = (part, self)
        self._instances: dict[Part, Members] = {}

    def members_as(self, part: Part) -> Members:
        """With the body of a submodule or channel of this type."""
        if part not in self._instances:
            for declared in part.block.parameters:
                if declared.kind:
                    raise declared.place.error(f"only a type can declare the parameter {declared.name}")
            block = part.block
            if part.is_like:
                # The body may assign parameters that only some of the possible types have.
                own = [each for each in block.parameters if each.name in self.members.parameters]
                block = Block(own, block.patterns, block.properties, block.gates)
            self._instances[part] = Members(self.definition.name, self.members, block)
        return self._instances[part]
