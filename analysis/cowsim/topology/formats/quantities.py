"""Numbers with their units, as topology files write them. Each function gives None for any other text."""

import re
from decimal import Decimal

from cowsim.topology.rates import DECIMAL

_QUANTITY = re.compile(rf"\+?({DECIMAL}) ?([^\W\d]*)")
_NANOSECONDS = {"s": 9, "ms": 6, "us": 3, "µs": 3, "μs": 3, "ns": 0, "ps": -3}
_METRES = {"km": 3, "m": 0, "cm": -2}


def with_decimal_point(text: str) -> str:
    """A comma with three digits after it might mark thousands, and so stays."""
    return re.sub(r",(?!\d{3}(?!\d))", ".", text.strip())


def _scaled(text: str, powers_of_ten: dict[str, int]) -> float | None:
    found = _QUANTITY.fullmatch(with_decimal_point(text))
    if found is None or found[2].lower() not in powers_of_ten:
        return None
    return float(Decimal(found[1]).scaleb(powers_of_ten[found[2].lower()]))


def number_of(text: str) -> float | None:
    return _scaled(text, {"": 0})


def nanoseconds_of(text: str) -> float | None:
    return _scaled(text, _NANOSECONDS)


def metres_of(text: str) -> float | None:
    return _scaled(text, _METRES)
