"""Resolves the runs of a sweep, and builds a network once for those that differ only in loose numbers.

A number in an ini file is loose if it goes only to simple modules, and no expression reads it there. So a
load is loose, and a count of hosts is not. Another such number changes only the records that hold it.
"""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from cowsim.building.component import ComponentPlan, Slot
from cowsim.ini.reading import Entry
from cowsim.ini.runs import Run
from cowsim.ini.settings import Settings
from cowsim.manifest.resolving import Manifest, Network, manifest_of, resolve_network
from cowsim.manifest.variants import renumbered
from cowsim.ned.constants import constant
from cowsim.ned.faults import Fault, Place
from cowsim.ned.parser import parse_expression
from cowsim.ned.values import Quantity

_MOST_KEPT = 64
_MOST_CHARACTERS_KEPT = 2**26


def _is_number(entry: Entry) -> bool:
    with suppress(Fault):
        if parse_expression(entry.value, Place()).is_constant():
            value = constant(entry.value)
            number = value.number if isinstance(value, Quantity) else value
            return not isinstance(number, str | bool) and math.isfinite(number)
    return False


def _takers(plans: Sequence[ComponentPlan], numbers: Sequence[Entry]) -> dict[Place, Slot]:
    """For each loose number, a parameter that stands for all that take it."""
    slots: dict[Place, list[tuple[ComponentPlan, Slot]]] = {entry.place: [] for entry in numbers}
    for plan in plans:
        for slot in plan.slots.values():
            if slot.place in slots:
                slots[slot.place].append((plan, slot))
    return {
        place: found[0][1]
        for place, found in slots.items()
        if len({(slot.parameter.kind, slot.unit) for _, slot in found}) == 1
        and all(
            plan.type.is_simple and not plan.has_topology and slot.parameter.name not in plan.consulted
            for plan, slot in found
        )
    }


class _Pattern:
    """A resolved network, from which those with other loose numbers are made."""

    def __init__(self, network: Network, plans: Sequence[ComponentPlan], numbers: Sequence[Entry]) -> None:
        self.network = network
        self._numbers = numbers
        self._takers = _takers(plans, numbers)

    def with_numbers(self, numbers: Sequence[Entry]) -> Network | None:
        """None where only building it can tell the answer, or the fault."""
        records = self.network.records
        for entry in set(numbers) - set(self._numbers):
            slot = self._takers.get(entry.place)
            if slot is None or slot.convert is None:
                return None
            try:
                value = slot.convert(constant(entry.value))
            except Fault:
                return None
            if isinstance(value, str) or not math.isfinite(value):
                return None
            records = renumbered(records, slot, value)
        return self.network._replace(records=records)


class Series:
    """For runs of one configuration, within one campaign: NED and topology files are not looked at again."""

    def __init__(self) -> None:
        self._patterns: dict[Hashable, _Pattern] = {}

    def resolve(self, run: Run, ned_path: Sequence[Path]) -> Manifest:
        """The same as `resolving.resolve`."""
        settings = Settings(run)
        numbers, others = [], []
        for entry, kind, varies in zip(settings.entries, settings.kinds, settings.varying, strict=True):
            if varies and kind == "parameter" and entry.place.file and _is_number(entry):
                numbers.append(entry)
            elif varies and entry.key != "seed-set":
                others.append(entry)
        key = (settings.ini, *others)
        network = self._patterns[key].with_numbers(numbers) if key in self._patterns else None
        if network is None:
            network, plans = resolve_network(run, ned_path)
            self._keep(key, _Pattern(network, plans, numbers))
        return manifest_of(settings, network)

    def _keep(self, key: Hashable, pattern: _Pattern) -> None:
        patterns = self._patterns
        patterns[key] = pattern
        while (
            len(patterns) > _MOST_KEPT
            or sum(len(each.network.structure) for each in patterns.values()) > _MOST_CHARACTERS_KEPT
        ):
            del patterns[next(iter(patterns))]
