"""What a component records: its parameters, statistics and scalars, as manifest records."""

import re
from collections.abc import Iterator
from functools import lru_cache

from cowsim.building.component import ComponentPlan
from cowsim.building.scope import Scope
from cowsim.ini.settings import read, truth
from cowsim.ned.faults import Place
from cowsim.ned.ned_type import Members
from cowsim.ned.quoting import split_outside_brackets, token, unquote
from cowsim.ned.syntax import Properties, Property

_RECORDERS = ("count", "sum", "mean", "min", "max", "last", "timeavg", "stats", "histogram", "vector")


def _is_on(scope: Scope, subject: str, option: str) -> bool:
    entry = scope.option(subject, option)
    return entry is None or read(entry, truth)


def _records_vectors(scope: Scope) -> bool:
    entry = next((each for each in scope.keys.entries if each.key == "record-vector-results"), None)
    return entry is None or read(entry, truth)


def _attribute_tokens(attributes: dict[str, str]) -> str:
    return "".join(f" {token(key)} {token(value)}" for key, value in sorted(attributes.items()))


def _parameter_attributes(properties: Properties) -> dict[str, str]:
    return {
        f"{each.name}[{each.subscript}]" if each.subscript else each.name: ";".join(
            f"{key}{'=' * bool(key)}{','.join(values)}" for key, values in each.keys.items()
        )
        for each in properties.values()
    }


@lru_cache(maxsize=2**10)
def _attributes_by_parameter(members: Members) -> dict[str, str]:
    return {"typename": ""} | {
        name: _attribute_tokens(_parameter_attributes(parameter.properties))
        for name, parameter in members.parameters.items()
    }


def _modes(statistic: Property, scope: Scope) -> dict[str, Place]:
    """The recorders that are asked for, each with the line that asks."""
    declared = [mode for mode in statistic.keys.get("record", ()) if mode]
    groups = {
        "default": [mode for mode in declared if not mode.endswith("?")],
        "all": [mode.removesuffix("?").strip() for mode in declared],
    }
    modes = dict.fromkeys(groups["default"], statistic.place)
    entry = scope.option(statistic.subscript, "result-recording-modes")
    if entry is None:
        return modes
    items = [item.strip() for item in split_outside_brackets(read(entry, unquote), ",") if item.strip()]
    if items in ([], ["-"]):
        return {}
    if not items[0].startswith(("+", "-")):
        modes = {}
    for item in items:
        if item in groups:
            modes |= dict.fromkeys(groups[item], entry.place)
        elif item.startswith("-"):
            modes.pop(item[1:].strip(), None)
        else:
            modes.setdefault(item.removeprefix("+").strip(), entry.place)
    return modes


def _statistic_records(statistic: Property, scope: Scope) -> Iterator[str]:
    name = statistic.subscript
    modes = _modes(statistic, scope)
    if not _is_on(scope, name, "statistic-recording"):
        return
    signal = statistic.first("source") or name
    for mode, place in modes.items():
        result = f"{name}:{mode}"
        if not _is_on(scope, result, "vector-recording" if mode.startswith("vector") else "scalar-recording"):
            continue
        if mode.startswith("vector") and not _records_vectors(scope):
            continue
        if mode not in _RECORDERS:
            raise place.unsupported(f"the recorder '{mode}' of {name} (it has {', '.join(_RECORDERS)})")
        if not signal.isidentifier():
            raise statistic.place.unsupported(f"the source expression of the statistic {name}")
        if statistic.first("autoWarmupFilter") == "false":
            raise statistic.place.unsupported("autoWarmupFilter=false")
        attributes = {key: ",".join(values) for key, values in statistic.keys.items() if key != "record"}
        attributes["recordingmode"] = mode
        if "title" in attributes and mode not in ("stats", "histogram", "vector"):
            attributes["title"] += f", {mode}"
        yield f"statistic {token(result)} {signal} {mode}{_attribute_tokens(attributes)}"


def _own_result_records(scope: Scope, kind: str) -> Iterator[str]:
    """Whether the scalars or vectors that a model names itself are recorded."""
    keys = scope.keys
    rules = scope.ini.names_before(f"{kind}-recording")
    if kind == "vector":
        # Those of statistics end in :vector, and are checked against NED.
        rules = [(number, name) for number, name in rules if name.endswith(("*", "]"))]
    keys.matched.update(number for number, _ in rules)
    for number, name in rules:
        entry = keys.entries[number]
        if re.search(r"[?{\\]|\.\.", name):
            raise entry.place.unsupported(f"wildcards other than * in a {kind}'s name")
        state = "on" if read(entry, truth) else "off"
        if name == "*":
            yield f"{kind}s {state}"
            return
        yield f"{kind}s {state} {token(name)}"


class Recording:
    """The part of a variant that depends on no parameter's value."""

    def __init__(self, plan: ComponentPlan) -> None:
        scope = plan.scope
        attributes = _attributes_by_parameter(plan.members)
        self.parameters = {
            name: text for name, text in attributes.items() if _is_on(scope, name, "param-recording")
        }
        statistics = [each for each in plan.members.properties.values() if each.name == "statistic"]
        self.results = [record for each in statistics for record in _statistic_records(each, scope)]
        if plan.type.is_simple:
            self.results += _own_result_records(scope, "scalar")
        if plan.type.is_simple and "port" in plan.members.gates:
            self.results += _own_result_records(scope, "vector")
