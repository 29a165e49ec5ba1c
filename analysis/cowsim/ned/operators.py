"""The operators of NED expressions: those of C on 64-bit integers and doubles, with units."""

import math
import operator
from collections.abc import Callable
from typing import Any

from cowsim.ned.faults import Fault
from cowsim.ned.patterns import matches
from cowsim.ned.values import (
    Number,
    Value,
    as_bool,
    as_double,
    as_int,
    as_string,
    checked,
    checked_string,
    convert,
    convert_whole,
    join,
    show,
    sizes,
    split,
)

Binary = Callable[[Value, Value], Value]


def in_one_unit(left: Value, right: Value, as_doubles: bool = False) -> tuple[Number, Number, str]:
    """Integers meet in the smaller unit, so that they stay whole; doubles in that of the left."""
    a, unit = split(left)
    b, other = split(right)
    if unit == other:
        return a, b, unit
    if not unit or not other:
        raise Fault(f"{show(left)} and {show(right)} need units of one kind")
    if isinstance(a, int) and isinstance(b, int) and not as_doubles:
        smaller = min(zip(sizes(unit, other), (unit, other), strict=True))[1]
        return convert_whole(a, unit, smaller), convert_whole(b, other, smaller), smaller
    return a, convert(b, other, unit), unit


def _result(number: Number, unit: str) -> Value:
    return join(checked(number) if type(number) is int else number, unit)


def add(left: Value, right: Value) -> Value:
    if isinstance(left, str):
        return checked_string(left + as_string(right))
    a, b, unit = in_one_unit(left, right)
    return _result(a + b, unit)


def _subtract(left: Value, right: Value) -> Value:
    a, b, unit = in_one_unit(left, right)
    return _result(a - b, unit)


def _multiply(left: Value, right: Value) -> Value:
    a, unit = split(left)
    b, other = split(right)
    if unit and other:
        raise Fault(f"cannot multiply {show(left)} by {show(right)}: only one factor may have a unit")
    return _result(a * b, unit or other)


def _divide(left: Value, right: Value) -> Value:
    """The quotient is a double, even of two integers."""
    b, unit = split(right)
    a, dividend_unit = split(left)
    if unit != dividend_unit and unit:
        a, b, _ = in_one_unit(left, right, as_doubles=True)
    return join(float(a) / b if b else a * math.copysign(math.inf, b), "" if unit else dividend_unit)


def _remainder(left: Value, right: Value) -> Value:
    a, b, unit = in_one_unit(left, right)
    if b == 0:
        raise Fault("the remainder of a division by zero")
    return join(abs(as_int(a)) % abs(as_int(b)) * (-1 if a < 0 else 1), unit)


def _power(left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        if right < 0:
            raise Fault("an integer has no negative power; write the base as a double")
        # Any base but -1, 0 and 1 has overflowed by the 64th power.
        return checked(left ** min(right, 64 + right % 2))
    return real(math.pow, as_double(left), as_double(right))


def real(function: Callable[..., Number], *arguments: float) -> float:
    try:
        return float(function(*arguments))
    except (ValueError, OverflowError):
        shown = ", ".join(map(show, arguments))
        raise Fault(f"{function.__name__}({shown}) has no finite value") from None


def _comparison(compare: Callable[[Any, Any], bool]) -> Binary:
    def apply(left: Value, right: Value) -> Value:
        if type(left) is type(right) and not isinstance(left, tuple):
            return compare(left, right)
        if isinstance(left, str | bool) or isinstance(right, str | bool):
            raise Fault(f"cannot compare {show(left)} with {show(right)}")
        a, b, _ = in_one_unit(left, right, as_doubles=True)
        return compare(a, b)

    return apply


def _order(left: Value, right: Value) -> Value:
    signs = (sign for symbol, sign in (("<", -1.0), ("==", 0.0), (">", 1.0)) if BINARY[symbol](left, right))
    return next(signs, math.nan)


def _bitwise(combine: Callable[[int, int], int]) -> Binary:
    return lambda left, right: combine(as_int(left), as_int(right))


def _shift(number: int, left_by: int) -> int:
    if left_by < 0:
        return number >> min(-left_by, 64)
    return ((number << min(left_by, 64)) + 2**63) % 2**64 - 2**63


def _negate(value: Value) -> Value:
    number, unit = split(value)
    return _result(-number, unit)


UNARY: dict[str, Callable[[Value], Value]] = {
    "-": _negate,
    "!": lambda value: not as_bool(value),
    "~": lambda value: ~as_int(value),
}

BINARY: dict[str, Binary] = {
    "+": add,
    "-": _subtract,
    "*": _multiply,
    "/": _divide,
    "%": _remainder,
    "^": _power,
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "<=>": _order,
    "&": _bitwise(operator.and_),
    "|": _bitwise(operator.or_),
    "#": _bitwise(operator.xor),
    "<<": _bitwise(_shift),
    ">>": _bitwise(lambda number, by: _shift(number, -by)),
    "##": lambda left, right: as_bool(left) != as_bool(right),
    "=~": lambda text, pattern: matches(as_string(pattern), as_string(text)),
}
