"""A variant is a type with its values and its recording: what equal modules and channels share."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path

from cowsim.building.component import Component, ComponentPlan, Slot
from cowsim.manifest.recording import Recording
from cowsim.ned.faults import Place
from cowsim.ned.quoting import literal, token
from cowsim.ned.randomness import Program, expression_text
from cowsim.ned.values import Number, show

_MODEL_CLASS = "cowsim::opp::ModelModule"
_PLAIN_CLASSES = ("", "cModule", "cIdealChannel", "cDelayChannel")


def _model(plan: ComponentPlan) -> str:
    """Refuses a type that needs C++ which only OMNeT++ can load."""
    ned_type, members = plan.type, plan.members
    if ("dynamic", "") in members.properties and members.property_value("dynamic") != "false":
        raise plan.place.unsupported("@dynamic")
    if ned_type.is_simple:
        if not members.property_value("model"):
            raise ned_type.place.unsupported(f"{ned_type.name}, a simple module without @model")
        if members.property_value("class") not in ("", _MODEL_CLASS):
            raise ned_type.place.unsupported(f"{ned_type.name}, which has a C++ class of its own")
        for gate in members.gates.values():
            if (gate.name, gate.direction, gate.is_vector) != ("port", "inout", True):
                raise gate.place.unsupported(f"the gate {gate.name}: a simple module has only `inout port[]`")
        return members.property_value("model")
    implementation = members.property_value("class").removeprefix("omnetpp::")
    if implementation not in _PLAIN_CLASSES or (ned_type.is_channel and not implementation):
        raise plan.place.unsupported(f"{ned_type.name}, whose C++ class is {implementation or 'its own'}")
    return ""


def _recorded(component: Component, name: str) -> str:
    slot = component.plan.slots[name]
    if name in component.plan.volatile and slot.choice and not slot.choice.expression.is_constant():
        return expression_text(slot.choice.expression.tree)
    value = slot.with_unit(component.values[name])
    # OMNeT++ leaves room for a unit after inf and nan.
    return show(value) + " " * (isinstance(value, float) and not math.isfinite(value))


@lru_cache(maxsize=2**12)
def _origin(place: Place) -> str:
    return f" {token(str(place))}"


def _typed_number(kind: str, value: Number) -> str:
    return f"{kind} {value!r}" if isinstance(value, float) else f"{kind} {show(value)}"


def renumbered(records: Sequence[tuple[str, str]], slot: Slot, value: Number) -> list[tuple[str, str]]:
    """The records with another finite number in all parameters that have the origin of `slot`."""
    changed, names, wanted = list(records), set[str](), _origin(slot.place)
    for index, (record, origin) in enumerate(records):
        if origin == wanted:
            names.add(name := record.split()[1])
            changed[index] = (f"par {name} {_typed_number(slot.parameter.kind, value)}", origin)
        elif names and record.startswith("record ") and (words := record.split(" ", 3))[1] in names:
            words[2] = token(show(slot.with_unit(value)))
            changed[index] = (" ".join(words), origin)
        elif names and record.startswith("profile "):
            names.clear()
    return changed


class Variants:
    def __init__(self) -> None:
        # A record, and its origin if it has one.
        self.records: list[tuple[str, str]] = []
        self.input_files: dict[Path, None] = {}
        self.output_files: dict[Path, None] = {}
        self._recordings: dict[ComponentPlan, tuple[str, Recording]] = {}
        self._delays: dict[Component, int] = {}
        self._by_identity: dict[int, int] = {}  # of a component's values, which equal elements share
        self._by_values: dict[Hashable, int] = {}
        self._by_records: dict[Hashable, int] = {}

    def number(self, component: Component) -> int:
        number = self._by_identity.get(id(component.values))
        if number is None:
            likeness = component.likeness()
            if likeness not in self._by_values:
                self._by_values[likeness] = self._add(component)
            number = self._by_identity[id(component.values)] = self._by_values[likeness]
        return number

    def is_recorded(self, component: Component) -> bool:
        self.number(component)
        recording = self._recordings[component.plan][1]
        return bool(recording.parameters or recording.results)

    def delay(self, channel: Component) -> int:
        """In picoseconds."""
        if channel not in self._delays:
            has_delay = channel.plan.members.property_value("class").endswith("cDelayChannel")
            self._delays[channel] = channel.duration("delay") if has_delay else 0
        return self._delays[channel]

    def _add(self, component: Component) -> int:
        plan = component.plan
        if plan not in self._recordings:
            self._recordings[plan] = (_model(plan), Recording(plan))
        model, recording = self._recordings[plan]
        if plan.type.is_channel and component.values.get("disabled"):
            raise plan.slots["disabled"].place.unsupported("a disabled channel")
        records = [(f"profile {token(model)}", "")]
        for name, slot in plan.slots.items():
            records.append((f"par {name} {self._typed_value(component, slot)}", _origin(slot.place)))
        for name, attributes in recording.parameters.items():
            text = literal(plan.type.name) if name == "typename" else _recorded(component, name)
            records.append((f"record {name} {token(text)}{attributes}", ""))
        records += ((record, "") for record in recording.results)
        if tuple(records) not in self._by_records:
            self._by_records[tuple(records)] = len(self._by_records)
            self.records += records
        return self._by_records[tuple(records)]

    def _typed_value(self, component: Component, slot: Slot) -> str:
        name, kind, _, properties, _ = slot.parameter
        value = component.values[name]
        if isinstance(value, Program):
            return f"random {token(value)}"
        if not isinstance(value, str):
            return _typed_number(kind, value)
        for role, files in (("input", self.input_files), ("output", self.output_files)):
            if (f"{role}File", "") in properties:
                text, is_path = component.file(name)
                if is_path:
                    files[Path(text)] = None
                return f"{role} {token(text)}"
        return f"string {token(value)}"
