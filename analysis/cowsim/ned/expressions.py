"""Compiles the trees of NED expressions into closures over a component."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from cowsim.ned.context import Context
from cowsim.ned.faults import Fault, Lacking, Place, nearest
from cowsim.ned.functions import FUNCTIONS, OMNETPP_FUNCTIONS
from cowsim.ned.operators import BINARY, UNARY
from cowsim.ned.values import Value, as_bool, as_int, as_string

DEEPEST_EXPRESSION = 100

# The kind of node, then its parts.
Tree: TypeAlias = tuple[Any, ...]
Evaluator: TypeAlias = Callable[[Context], Value]
Steps: TypeAlias = tuple[tuple[str, Tree | None], ...]

_CONTEXT_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "fullName": lambda component: component.own_name(),
    "fullPath": lambda component: component.own_path(),
    "parentIndex": lambda component: component.ancestor(1).own_index(),
    "ancestorIndex": lambda component, levels: component.ancestor(as_int(levels)).own_index(),
    "wiringCount": lambda component, table: component.wiring().count(as_string(table)),
    "wiringField": lambda component, table, row, column: component.wiring().field(table, row, column),
}


def branches(tree: Tree) -> Sequence[Tree]:
    if tree[0] == "call":
        return list(tree[2])
    if tree[0] == "reference":
        return [subscript for _, subscript in tree[1] if subscript]
    return [] if tree[0] == "constant" else [part for part in tree if type(part) is tuple]


def nodes(tree: Tree) -> Iterator[Tree]:
    yield tree
    for branch in branches(tree):
        yield from nodes(branch)


def check_depth(tree: Tree) -> None:
    level = [tree]
    for _ in range(DEEPEST_EXPRESSION):
        if not (level := [branch for each in level for branch in branches(each)]):
            return
    raise Fault(f"an expression is deeper than the limit of {DEEPEST_EXPRESSION} operators")


class Expression:
    def __init__(self, tree: Tree, place: Place) -> None:
        self.tree = tree
        self.place = place
        self.loop_variables: set[str] = set()

    @cached_property
    def evaluate(self) -> Evaluator:
        """Raises a `Fault`, which the caller places."""
        return _Compiler(self.loop_variables).compile(self.tree)

    def is_constant(self) -> bool:
        return not any(
            tree[0] == "reference" or (tree[0] == "call" and tree[1] not in FUNCTIONS)
            for tree in nodes(self.tree)
        )

    @cached_property
    def loop_trees(self) -> list[Tree]:
        """All that the loops change in this expression."""
        return list(self._loop_inputs(self.tree))

    def loop_inputs(self) -> dict[str, Evaluator]:
        """The `loop_trees` compiled, each under a name that tells equal ones."""
        return self._compiled_inputs

    @cached_property
    def _compiled_inputs(self) -> dict[str, Evaluator]:
        compiler = _Compiler(self.loop_variables)
        return {repr(tree): compiler.compile(tree) for tree in self.loop_trees}

    def _loop_inputs(self, tree: Tree) -> Iterator[Tree]:
        def is_variable(tree: Tree) -> bool:
            return tree[0] == "reference" and len(tree[1]) == 1 and tree[1][0][0] in self.loop_variables

        is_lookup = tree[:2] == ("call", "wiringField") and all(
            each[0] == "constant" or is_variable(each) for each in tree[2]
        )
        if is_lookup or is_variable(tree) or tree[:2] == ("call", "sizeof"):
            yield tree
        else:
            for branch in branches(tree):
                yield from self._loop_inputs(branch)

    def integer(self, component: Context) -> int:
        try:
            value = self.evaluate(component)
            return value if type(value) is int else as_int(value)
        except Fault as fault:
            raise self.place.blame(fault, component.path) from None

    def holds(self, component: Context) -> bool:
        try:
            return as_bool(self.evaluate(component))
        except Fault as fault:
            raise self.place.blame(fault, component.path) from None


def _lacking(feature: str) -> Evaluator:
    def refuse(_: Context) -> Value:
        raise Lacking(feature)

    return refuse


class _Compiler:
    def __init__(self, loop_variables: set[str]) -> None:
        self.loop_variables = loop_variables

    def compile(self, tree: Tree) -> Evaluator:
        evaluator: Evaluator = getattr(self, tree[0])(*tree[1:])
        return evaluator

    def constant(self, value: Value) -> Evaluator:
        return lambda _: value

    def lacking(self, feature: str) -> Evaluator:
        return _lacking(feature)

    def unary(self, symbol: str, tree: Tree) -> Evaluator:
        apply, operand = UNARY[symbol], self.compile(tree)
        return lambda c: apply(operand(c))

    def binary(self, symbol: str, left_tree: Tree, right_tree: Tree) -> Evaluator:
        left, right = self.compile(left_tree), self.compile(right_tree)
        if symbol == "&&":
            return lambda c: as_bool(left(c)) and as_bool(right(c))
        if symbol == "||":
            return lambda c: as_bool(left(c)) or as_bool(right(c))
        apply = BINARY[symbol]
        return lambda c: apply(left(c), right(c))

    def conditional(self, *trees: Tree) -> Evaluator:
        condition, then, otherwise = map(self.compile, trees)
        return lambda c: then(c) if as_bool(condition(c)) else otherwise(c)

    def call(self, name: str, trees: tuple[Tree, ...]) -> Evaluator:
        if name in ("sizeof", "exists"):
            if len(trees) != 1 or trees[0][0] != "reference":
                raise Fault(f"{name}() takes the name of a submodule or gate")
            return self._size(trees[0][1]) if name == "sizeof" else self._existence(trees[0][1])
        function = _CONTEXT_FUNCTIONS.get(name) or FUNCTIONS.get(name)
        if name in OMNETPP_FUNCTIONS:
            return _lacking(f"the function {name}()")
        if function is None:
            return _lacking(f"{name}(), which is no function of NED{nearest(name, FUNCTIONS)}")
        _check_arity(name, function, len(trees) + (name in _CONTEXT_FUNCTIONS))
        arguments = [self.compile(tree) for tree in trees]
        if name == "wiringField" and trees[0][0] == trees[2][0] == "constant":
            return self._field(trees[0][1], trees[1], trees[2][1])
        if name in _CONTEXT_FUNCTIONS:
            return lambda c: function(c, *[argument(c) for argument in arguments])
        return lambda c: function(*[argument(c) for argument in arguments])

    def _field(self, table: Value, row_tree: Tree, column: Value) -> Evaluator:
        """The commonest call by far: a Cluster makes eight for each cable, by its loop variable."""
        name = row_tree[1][0][0] if row_tree[0] == "reference" else ""
        if name in self.loop_variables and row_tree[1] == ((name, None),):
            return lambda c: (c.tables or c.wiring()).field(table, c.loop[name], column)
        row = self.compile(row_tree)
        return lambda c: (c.tables or c.wiring()).field(table, row(c), column)

    def reference(self, steps: Steps) -> Evaluator:
        name, subscript = steps[-1]
        if subscript is not None:
            raise Fault(f"the parameter {name} takes no index")
        if name in ("null", "nullptr", "undefined", "ask"):
            return _lacking(f"the value {name}")
        if len(steps) == 1 and name in self.loop_variables:
            return lambda c: c.loop[name]
        owner = self._module(steps[:-1])
        if name == "index":
            return lambda c: owner(c).own_index()
        if name == "typename":
            return lambda c: owner(c).type_name()
        return lambda c: owner(c).parameter(name)

    def _module(self, steps: Steps) -> Callable[[Context], Context]:
        levels = int(steps[:1] == (("parent", None),))
        if levels or steps[:1] == (("this", None),):
            steps = steps[1:]
        if not steps:
            return (lambda c: c.ancestor(1)) if levels else lambda c: c
        name, subscript = steps[0]
        if len(steps) > 1 or name == "parent":
            raise Fault("a reference reaches no further than the parent and its submodules")
        if subscript is None:
            return lambda c: c.ancestor(levels).submodule(name, None)
        index = self.compile(subscript)
        return lambda c: c.ancestor(levels).submodule(name, as_int(index(c)))

    def _size(self, steps: Steps) -> Evaluator:
        if steps[-1][0] in ("this", "parent"):
            element = self._module(steps)
            return lambda c: element(c).vector_size()
        owner, name = self._module(steps[:-1]), steps[-1][0]
        return lambda c: owner(c).size_of(name)

    def _existence(self, steps: Steps) -> Evaluator:
        owner, (name, subscript) = self._module(steps[:-1]), steps[-1]
        index = self.compile(subscript or ("constant", 0))
        return lambda c: 0 <= as_int(index(c)) < len(owner(c).elements(name))


def _check_arity(name: str, function: Callable[..., Value], given: int) -> None:
    most = function.__code__.co_argcount
    least = most - len(function.__defaults__ or ())
    if given < least or (given > most and name != "select"):
        raise Fault(f"{name}() has the wrong number of arguments")
