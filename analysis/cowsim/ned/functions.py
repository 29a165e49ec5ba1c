"""The NED functions whose values depend on their arguments alone."""

import math
from collections.abc import Callable

from cowsim.ned.faults import Fault, Lacking
from cowsim.ned.operators import in_one_unit, real
from cowsim.ned.values import (
    LONGEST_STRING,
    UNITS,
    Quantity,
    Value,
    as_double,
    as_int,
    as_string,
    checked,
    join,
    read_quantity,
    show,
    sizes,
    split,
)

Function = Callable[..., Value]


def _math(function: Callable[..., float]) -> Function:
    return lambda x: real(function, as_double(x))


def _math2(function: Callable[..., float]) -> Function:
    return lambda x, y: real(function, as_double(x), as_double(y))


def _fmod(x: Value, y: Value) -> Value:
    unit = split(x)[1]
    return join(real(math.fmod, as_double(x, unit), as_double(y, unit)), unit)


def _min(x: Value, y: Value) -> Value:
    a, b, _ = in_one_unit(x, y, as_doubles=True)
    return x if a < b else y


def _max(x: Value, y: Value) -> Value:
    a, b, _ = in_one_unit(x, y, as_doubles=True)
    return y if a < b else x


def _numeric(value: Value) -> tuple[int | float, str]:
    if isinstance(value, str):
        return split(read_quantity(value))
    return (int(value), "") if isinstance(value, bool) else split(value)


def _int(value: Value) -> Value:
    number, unit = _numeric(value)
    if not math.isfinite(number):
        raise Fault(f"{show(value)} has no integer value")
    return join(checked(math.floor(number)), unit)


def _double(value: Value) -> Value:
    number, unit = _numeric(value)
    return join(float(number), unit)


def _string(value: Value) -> Value:
    number = value.number if isinstance(value, Quantity) else 0
    if isinstance(number, float) and 0 < abs(number) < math.inf and not 0.1 <= abs(number) < 10000:
        raise Lacking(f"string({show(value)}), for which OMNeT++ chooses another unit")
    return show(value)


def _in_unit(value: Value, unit: Value) -> Value:
    number, given = split(value)
    if isinstance(number, int) and given != unit:
        raise Fault("OMNeT++ 6.1 does not scale a whole number in convertUnit(); apply double() to it")
    return join(as_double(value, as_string(unit)), as_string(unit))


def _unit_function(unit: str) -> Function:
    def in_unit(value: Value) -> Value:
        number, given = split(value)
        if not given:
            return join(number, unit)
        size, target_size = sizes(given, unit)
        stays_whole = isinstance(number, int) and size % target_size == 0
        return join(as_int(value, unit) if stays_whole else as_double(value, unit), unit)

    return in_unit


def _select(index: Value, *choices: Value) -> Value:
    if not 0 <= as_int(index) < len(choices):
        raise Fault(f"index {show(index)} is not among {len(choices)} choices")
    return choices[as_int(index)]


def _count(value: Value) -> int:
    if as_int(value) < 0:
        raise Fault(f"expected a position or length, not {show(value)}")
    return as_int(value)


def _bytes(text: Value) -> bytes:
    """Positions and lengths count bytes."""
    return as_string(text).encode()


def _characters(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Fault("a string is cut in the middle of a character") from None


def _start(text: Value, position: Value) -> int:
    if _count(position) > len(_bytes(text)):
        raise Fault(f"position {position} is past the end of {show(text)}")
    return _count(position)


def _substring(text: Value, start: Value, length: Value = LONGEST_STRING) -> Value:
    return _characters(_bytes(text)[_start(text, start) :][: _count(length)])


def _replacer(most: int) -> Function:
    def replace(text: Value, old: Value, new: Value, start: Value = 0) -> Value:
        data, cut, sought, given = _bytes(text), _start(text, start), _bytes(old), _bytes(new)
        if len(data) + min(most, data.count(sought)) * (len(given) - len(sought)) > LONGEST_STRING:
            raise Fault(f"a string is longer than the limit of {LONGEST_STRING} characters")
        return _characters(data[:cut] + data[cut:].replace(sought, given, most))

    return replace


def _beside(partition: Callable[[str, str], tuple[str, str, str]], side: int) -> Function:
    def part(text: Value, mark: Value) -> Value:
        if not as_string(mark):
            raise Fault("the text to search for is empty")
        parts = partition(as_string(text), as_string(mark))
        return parts[side] if parts[1] else ""

    return part


def _bool(value: Value) -> Value:
    return value == "true" if isinstance(value, str) else abs(_numeric(value)[0]) > 0


# Those that draw random numbers, read files, or work on objects or on the running simulation.
OMNETPP_FUNCTIONS = frozenset(
    "absFilePath baseDir bernoulli beta binomial cauchy chi_square componentId dup erlang_k eval expand "  # noqa: SIM905
    "exponential firstAvailable gamma_d geometric get intuniform intuniformexcl lognormal negbinomial normal "
    "pareto_shifted parseCSV parseExtendedCSV parseExtendedJSON parseJSON parseXML poisson readCSV "
    "readExtendedCSV readExtendedJSON readFile readJSON readXML resolveFile simTime size student_t triang "
    "truncnormal uniform weibull workingDir xml xmldoc".split()
)

FUNCTIONS: dict[str, Function] = {
    **{unit: _unit_function(unit) for unit in UNITS},
    **{
        name: _math(getattr(math, name))
        for name in (
            "acos",
            "asin",
            "atan",
            "ceil",
            "cos",
            "exp",
            "floor",
            "log",
            "log10",
            "sin",
            "sqrt",
            "tan",
        )
    },
    **{name: _math2(getattr(math, name)) for name in ("atan2", "hypot", "pow")},
    "fabs": lambda x: join(float(abs(split(x)[0])), split(x)[1]),
    "fmod": _fmod,
    "min": _min,
    "max": _max,
    "bool": _bool,
    "int": _int,
    "double": _double,
    "string": _string,
    "select": _select,
    "dropUnit": lambda value: split(value)[0],
    "replaceUnit": lambda value, unit: join(split(value)[0], as_string(unit)),
    "convertUnit": _in_unit,
    "unitOf": lambda value: split(value)[1],
    "choose": lambda index, words: _select(index, *as_string(words).split()),
    "contains": lambda text, part: as_string(part) in as_string(text),
    "startsWith": lambda text, part: as_string(text).startswith(as_string(part)),
    "endsWith": lambda text, part: as_string(text).endswith(as_string(part)),
    "indexOf": lambda text, part: _bytes(text).find(_bytes(part)),
    "length": lambda text: len(_bytes(text)),
    "replace": _replacer(LONGEST_STRING),
    "replaceFirst": _replacer(1),
    "substring": _substring,
    "substringBefore": _beside(str.partition, 0),
    "substringAfter": _beside(str.partition, 2),
    "substringBeforeLast": _beside(str.rpartition, 0),
    "substringAfterLast": _beside(str.rpartition, 2),
    "tail": lambda text, length: _characters(_bytes(text)[::-1][: _count(length)][::-1]),
    "toLower": lambda text: _bytes(text).lower().decode(),
    "toUpper": lambda text: _bytes(text).upper().decode(),
    "trim": lambda text: as_string(text).strip(),
}
