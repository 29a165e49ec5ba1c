"""Reports a value that is given to a parameter which the model does not read.

NED marks such parameters: `@usedIf(pattern=hotspot)` holds if `pattern` has one of the values listed, and
`@usedIf(longShare)` if `longShare` is not zero.
"""

from collections.abc import Iterator

from cowsim.building.built import Built
from cowsim.building.component import Body, Component, ComponentPlan
from cowsim.ini.reading import Entry
from cowsim.ini.runs import sweep_of
from cowsim.ned.syntax import Property
from cowsim.ned.values import show

_USED_IF = ("usedIf", "")


def _modules(module: Component, visited: set[Body]) -> Iterator[Component]:
    yield module
    if module.body not in visited:
        visited.add(module.body)
        for child in module.body.children:
            yield from _modules(child, visited)


def _condition(marked: Property) -> tuple[str, list[str]]:
    ((name, values),) = marked.keys.items()
    return (name, values) if name else (values[0], [])


def _holds(module: Component, name: str, values: list[str]) -> bool:
    module.plan.consulted.add(name)
    value = module.value(name)
    return str(value).lower() in values if values else bool(value)


def _may_differ(entry: Entry, name: str, built: Built) -> bool:
    """Whether another run with this entry may have another value of the parameter `name`."""
    run, ini = built.settings.run, built.settings.ini
    templates = list(sweep_of(ini, run.config, run.overrides).templates)
    if any(len(each.pieces) > 1 and each.entry.key.endswith(name) for each in templates):
        return True
    sharing = [other for other in ini.sections if other != run.config and entry.section in ini.chain(other)]
    own = {each.entry for each in templates}
    return any(
        each.key.endswith(name) and each not in own for other in sharing for each in ini.entries(other)
    )


def unread_parameters(built: Built) -> Iterator[str]:
    marked: dict[ComponentPlan, list[tuple[Entry, Property]]] = {}
    for plan in built.plans:
        for name, slot in plan.slots.items():
            if _USED_IF in slot.parameter.properties:
                numbers = plan.scope.entries(name, "parameter")
                entry = built.keys.entries[numbers[0]] if numbers and numbers[0] in built.keys.won else None
                if entry and entry.value != "default" and entry.key.endswith(name):
                    marked.setdefault(plan, []).append((entry, slot.parameter.properties[_USED_IF]))
    read, unread = set(), {}
    for module in _modules(built.network, set()) if marked else ():
        for entry, condition in marked.get(module.plan, ()):
            name, values = _condition(condition)
            if _holds(module, name, values):
                read.add(entry)
            else:
                unread[entry] = (name, show(module.parameter(name)), " or ".join(values))
    for entry, (name, value, wanted) in unread.items():
        if entry not in read and not _may_differ(entry, name, built):
            remedy = f", not {wanted}" if wanted else ""
            yield f"{entry.place}: {entry.key} has no effect; {name} is {value}{remedy}"
