"""Reads a loop that lays a cable for each row of a wiring table, a column at a time.

Such loops are nearly all of a large network, and evaluating their expressions pass by pass is slow.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import repeat
from typing import Any

from cowsim.building.component import Component
from cowsim.ned.expressions import Tree
from cowsim.ned.syntax import Connection, End

# The loop's variable; the module and gate index of each end; what the channel takes from the row.
Cable = tuple[int, Component, int, Component, int, Hashable]


class _Columns:
    def __init__(self, module: Component, variable: str, passes: range) -> None:
        self._module = module
        self._row = ("reference", ((variable, None),))
        self._passes = passes

    def values(self, tree: Tree) -> Sequence[Any]:
        """Of `wiringField("table", variable, "column")` in each pass. Anything else is a `LookupError`."""
        tables, passes = self._module.tables, self._passes
        match tree:
            case ("call", "wiringField", (("constant", table), self._row, ("constant", name))) if tables:
                column = tables.column(table, name)
                if 0 <= passes.start < passes.stop <= len(column):
                    return column[passes.start : passes.stop]
        raise LookupError

    def _indices(self, tree: Tree) -> Sequence[int]:
        values = self.values(tree)
        if set(map(type, values)) != {int} or min(values) < 0:
            raise LookupError
        return values

    def ends(self, end: End) -> tuple[list[Component], Sequence[int]]:
        if not (end.module_index and end.gate_index):
            raise LookupError
        elements = self._module.body.by_name[end.module]
        modules = [elements[index] for index in self._indices(end.module_index.tree)]
        return modules, self._indices(end.gate_index.tree)


def cables(connection: Connection, module: Component, variable: str, passes: range) -> Iterator[Cable] | None:
    """None if the connection is of another form, or a pass would find no row or no module."""
    source, target, both_ways, channel, _ = connection
    if not both_ways or channel is None or channel.is_like:
        return None
    expressions = [each.assignment.expression for each in channel.block.parameters if each.assignment]
    trees = dict.fromkeys(tree for each in expressions for tree in each.loop_trees)
    columns = _Columns(module, variable, passes)
    try:
        inputs = zip(*map(columns.values, trees), strict=True) if trees else repeat((), len(passes))
        return zip(passes, *columns.ends(source), *columns.ends(target), inputs, strict=True)
    except LookupError:
        return None
