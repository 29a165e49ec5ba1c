"""The values of NED expressions, and their units."""

import math
import re
from typing import NamedTuple, TypeAlias

from cowsim.ned.faults import Fault, Lacking
from cowsim.ned.quoting import literal

Number: TypeAlias = int | float


class Quantity(NamedTuple):
    number: Number
    unit: str


Plain: TypeAlias = bool | int | float | str
Value: TypeAlias = Plain | Quantity

LONGEST_STRING = 2**20
LONGEST_RUN_DAYS = 106  # 2^63 ps
LONGEST_DELAY_DAYS = 26  # the kernel adds a few of them

_POWERS = {"a": -18, "f": -15, "p": -12, "n": -9, "u": -6, "m": -3, "c": -2, "d": -1}
_POWERS |= {"k": 3, "M": 6, "G": 9, "T": 12}
_BINARY = {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


_ONE = 10**18  # sizes are whole numbers, which keeps conversions exact


def _family(unit: str, prefixes: str, base: str = "", size: int = 1) -> dict[str, tuple[str, int]]:
    scales = {"": _ONE} | {prefix: 10 ** (18 + _POWERS[prefix]) for prefix in prefixes}
    if base:
        scales |= {prefix: scale * _ONE for prefix, scale in _BINARY.items()}
    return {prefix + unit: (base or unit, scale * size) for prefix, scale in scales.items()}


# Each unit's base unit, and its size in that.
UNITS = (
    _family("s", "munpfa")
    | {"min": ("s", 60 * _ONE), "h": ("s", 3600 * _ONE), "d": ("s", 86400 * _ONE)}
    | _family("b", "kMGT", "b")
    | _family("B", "kMGT", "b", 8)
    | _family("bps", "kMGT")
    | _family("m", "dcmunk")
    | _family("Hz", "kMGT")
)


def sizes(source: str, target: str) -> tuple[int, int]:
    """Of two units of one kind."""
    if source == target:
        return _ONE, _ONE
    if source in UNITS and target in UNITS and UNITS[source][0] == UNITS[target][0]:
        return UNITS[source][1], UNITS[target][1]
    if not source:
        raise Fault(f"the number needs a unit, such as {target}")
    if not target:
        raise Fault(f"expected a number without a unit, not one in {source}")
    if target not in UNITS:
        raise Lacking(f"converting {source} to {target}")
    alike = [unit for unit, (base, _) in UNITS.items() if base == UNITS[target][0]]
    raise Fault(f"cannot convert {source} to {target}; the units are {', '.join(alike)}")


def convert(number: Number, source: str, target: str) -> float:
    """Through the base unit, which rounds as OMNeT++ does, so that both kernels see the same doubles."""
    size, target_size = sizes(source, target)
    return number * (size / _ONE) / (target_size / _ONE)


def convert_whole(number: int, source: str, target: str) -> int:
    size, target_size = sizes(source, target)
    if size % target_size:
        raise Fault(f"an integer in {source} cannot be converted to {target}; write it in {target}")
    return checked(number * size // target_size)


def checked(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise Fault("an integer does not fit in 64 bits")
    return number


def checked_string(text: str) -> str:
    if len(text) > LONGEST_STRING:
        raise Fault(f"a string is longer than the limit of {LONGEST_STRING} characters")
    return text


def join(number: Number, unit: str) -> Value:
    return Quantity(number, unit) if unit else number


def split(value: Value) -> tuple[Number, str]:
    if type(value) is Quantity:
        return value
    if type(value) is int or type(value) is float:
        return value, ""
    raise Fault(f"expected a number, not {show(value)}")


def as_bool(value: Value) -> bool:
    if type(value) is not bool:
        raise Fault(f"expected true or false, not {show(value)}")
    return value


def as_string(value: Value) -> str:
    if type(value) is not str:
        raise Fault(f"expected a string in double quotes, not {show(value)}")
    return value


def as_int(value: Value, unit: str = "") -> int:
    number, given = split(value)
    if not isinstance(number, int):
        raise Fault(f"expected an integer, not the double {show(value)}; int() converts one")
    return number if given == unit else convert_whole(number, given, unit)


def as_double(value: Value, unit: str = "") -> float:
    number, given = split(value)
    if type(number) is int and float(number) != number:
        raise Fault(f"{number} is too large to be a double exactly; double() rounds it")
    return float(number) if given == unit or math.isnan(number) else convert(number, given, unit)


def read_number(text: str) -> Number:
    if len(text) > 400:
        raise Fault("a number has too many digits")
    if text[:2] in ("0x", "0X"):
        return checked(int(text, 16))
    if text != "inf" and float(text) == math.inf:
        raise Fault(f"{text[:40]} is too large for a double")
    return checked(int(text)) if text.isdigit() else float(text)


def with_unit(number: Number, unit: str) -> Value:
    """A literal with a unit is an integer if it is whole, even if written as 2.0ms."""
    is_whole = unit and isinstance(number, float) and number.is_integer() and abs(number) < 2**63
    return join(int(number) if is_whole else number, unit)


def read_quantity(text: str) -> Value:
    """A number with at most one unit."""
    match = re.fullmatch(r"\s*([-+]?)([0-9]++\.?[0-9]*+(?:[eE][-+]?[0-9]+)?|\.[0-9]+)\s*([A-Za-z]*)\s*", text)
    if not match:
        raise Fault(f"{literal(text)} is not a number")
    return with_unit(read_number(match[2]) * (-1 if match[1] == "-" else 1), match[3])


def show(value: Value) -> str:
    """As OMNeT++ prints a parameter."""
    if isinstance(value, Quantity):
        return show(value.number) + ("" if math.isfinite(value.number) else " ") + value.unit
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return literal(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def picoseconds(seconds: float, most_days: int = LONGEST_DELAY_DAYS) -> int:
    if not 0 <= seconds <= most_days * 86400:
        raise Fault(f"{show(Quantity(seconds, 's'))} is not a time from 0 to {most_days} days")
    return math.floor(seconds * 1e12 + 0.5)
