"""Volatile parameters that draw random numbers. The embedded kernel evaluates them, for each message.

Units and types are settled here, by NED's own operators on a sample value, so the kernel sees plain numbers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cowsim.ned.context import Context
from cowsim.ned.expressions import Expression, Tree, nodes
from cowsim.ned.faults import Fault, Lacking
from cowsim.ned.functions import FUNCTIONS
from cowsim.ned.operators import BINARY, UNARY, in_one_unit
from cowsim.ned.values import UNITS, Value, as_bool, as_double, as_int, convert, join, show, split

# A letter an argument: q a quantity and w a whole one, both in the result's unit; d a double; i an integer.
_ARGUMENTS = {
    "bernoulli": "d",
    "binomial": "id",
    "erlang_k": "iq",
    "exponential": "q",
    "geometric": "d",
    "intuniform": "ww",
    "lognormal": "dd",
    "normal": "qq",
    "pareto_shifted": "dqq",
    "triang": "qqq",
    "truncnormal": "qq",
    "uniform": "qq",
    "weibull": "qq",
}
_WHOLE = {"bernoulli", "binomial", "geometric", "intuniform"}
# Each in the kernel's operations, which lack these.
_OPPOSITES = {"<=": ">", ">=": "<", "!=": "=="}
# From the loosest.
_BINDING = ("||", "##", "&&", "== !=", "< <= > >=", "<=>", "=~", "|", "#", "&", "<< >>", "+ -", "* / %", "^")


class Program(str):
    """A random value, in the prefix notation of the manifest."""

    __slots__ = ()


class _Term(NamedTuple):
    code: str
    sample: Value  # has the type and unit of every value
    unit_varies: bool = False  # under OMNeT++, as in min(1KiB, 32B)

    @property
    def unit(self) -> str:
        return split(self.sample)[1]

    def in_unit(self, unit: str) -> str:
        return self.code if unit == self.unit else f"* {self.code} {convert(1, self.unit, unit)!r}"


def is_random(tree: Tree) -> bool:
    return any(node[0] == "call" and node[1] in _ARGUMENTS for node in nodes(tree))


class _Translator:
    def __init__(self, expression: Expression, context: Context) -> None:
        self.place = expression.place
        self.context = context

    def term(self, tree: Tree) -> _Term:
        if not is_random(tree):
            value = Expression(tree, self.place).evaluate(self.context)
            return _Term(repr(float(value if isinstance(value, bool) else split(value)[0])), value)
        match tree:
            case ("call", name, trees):
                return self.call(name, [self.term(each) for each in trees])
            case ("conditional", condition, then, otherwise):
                test = self.term(condition)
                as_bool(test.sample)
                return _either(f"? {test.code}", self.term(then), self.term(otherwise))
            case ("binary", symbol, left, right):
                return _binary(symbol, self.term(left), self.term(right))
            case ("unary", "-", operand):
                term = self.term(operand)
                return term._replace(code=f"- 0 {term.code}", sample=UNARY["-"](term.sample))
        raise Lacking("this operation on a random value")

    def call(self, name: str, terms: Sequence[_Term]) -> _Term:
        if name in _ARGUMENTS:
            return _draw(name, terms)
        if name in ("min", "max") and len(terms) == 2:
            return _either(name, *terms)
        if len(terms) != 1 or name not in ("int", "double", "floor", "ceil", *UNITS):
            raise Lacking(f"{name}() of a random value")
        (term,) = terms
        if term.unit_varies and name == "int":
            raise Lacking("int() of a choice between values in different units")
        sample = FUNCTIONS[name](term.sample)
        code = term.in_unit(name) if name in UNITS and term.unit else term.code
        forms = {"int": f"floor {code}", "floor": f"floor {code}", "ceil": f"- 0 floor - 0 {code}"}
        return _Term(forms.get(name, code), sample, term.unit_varies and name not in UNITS)


def _draw(name: str, terms: Sequence[_Term]) -> _Term:
    kinds = _ARGUMENTS[name]
    if len(terms) == len(kinds) + 1:
        raise Lacking(f"the rng argument of {name}(), as each host has streams of its own")
    if len(terms) != len(kinds):
        raise Fault(f"{name}() has the wrong number of arguments")
    unit = next((term.unit for term, kind in zip(terms, kinds, strict=True) if kind in "qw"), "")
    codes = []
    for term, kind in zip(terms, kinds, strict=True):
        if kind == "w" and term.unit != unit:
            raise Fault(f"the arguments of {name}() must have the same unit")
        own_unit = unit if kind in "qw" else ""
        (as_int if kind in "iw" else as_double)(term.sample, own_unit)
        codes.append(term.in_unit(own_unit))
    return _Term(" ".join([name, *codes]), join(1 if name in _WHOLE else 1.0, unit))


def _either(operation: str, left: _Term, right: _Term) -> _Term:
    a, b, unit = in_one_unit(left.sample, right.sample)
    varies = left.unit != right.unit or left.unit_varies or right.unit_varies
    sample = join(1 if isinstance(a + b, int) else 1.0, unit)
    return _Term(f"{operation} {left.in_unit(unit)} {right.in_unit(unit)}", sample, varies)


def _binary(symbol: str, left: _Term, right: _Term) -> _Term:
    if symbol not in ("+", "-", "*", "/", "^", "<", ">", "==", *_OPPOSITES):
        raise Lacking(f"the operator {symbol} on a random value")
    sample = BINARY[symbol](left.sample, right.sample)
    if symbol in ("*", "^") or (symbol == "/" and not right.unit):
        operands = f"{left.code} {right.code}"
    else:
        unit = split(sample)[1] if symbol in ("+", "-") else left.unit
        operands = f"{left.in_unit(unit)} {right.in_unit(unit)}"
    code = f"- 1 {_OPPOSITES[symbol]} {operands}" if symbol in _OPPOSITES else f"{symbol} {operands}"
    return _Term(code, sample, left.unit_varies or right.unit_varies)


def random_program(expression: Expression, context: Context, kind: str, unit: str) -> Program:
    """For a volatile parameter of this kind and unit. Raises a `Fault`, which the caller places."""
    if kind not in ("int", "double"):
        raise Lacking(f"a random {kind} parameter")
    term = _Translator(expression, context).term(expression.tree)
    if kind == "int" and isinstance(split(term.sample)[0], float):
        raise Fault("expected an integer, but the value drawn is a double; put int() around it")
    (as_int if kind == "int" else as_double)(term.sample, unit)
    return Program(term.in_unit(unit))


def _binding(tree: Tree) -> int:
    if tree[0] == "binary":
        return next(level for level, symbols in enumerate(_BINDING) if tree[1] in symbols.split())
    return -1 if tree[0] == "conditional" else len(_BINDING)


def expression_text(tree: Tree, least_binding: int = -1) -> str:
    """As OMNeT++ records a volatile parameter."""
    own = _binding(tree)
    match tree:
        case ("call", name, arguments):
            text = f"{name}({', '.join(map(expression_text, arguments))})"
        case ("conditional", condition, then, otherwise):
            text = (
                f"{expression_text(condition, 0)} ? {expression_text(then, 0)} : {expression_text(otherwise)}"
            )
        case ("binary", symbol, left, right):
            between = symbol if symbol in "+-*/%^" else f" {symbol} "
            text = expression_text(left, own) + between + expression_text(right, own + 1)
        case ("unary", symbol, operand):
            text = symbol + expression_text(operand, own)
        case ("reference", steps):
            text = ".".join(name + (f"[{expression_text(index)}]" if index else "") for name, index in steps)
        case _:
            text = show(tree[1])
    return f"({text})" if own < least_binding else text
