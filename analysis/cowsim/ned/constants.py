"""Expressions that belong to no module."""

from functools import lru_cache
from typing import cast

from cowsim.ned.context import Context
from cowsim.ned.faults import Fault, Place
from cowsim.ned.parser import parse_expression
from cowsim.ned.values import Value


class _Nowhere:
    """The context of options, ranges and constraints, which belong to no module."""

    tables = None

    def parameter(self, name: str) -> Value:
        raise Fault(f"unknown name {name} (text needs double quotes, and a variable a $)")

    def __getattr__(self, _: str) -> None:
        raise Fault("only a module's parameters can refer to modules")


@lru_cache(maxsize=2**12)
def constant(text: str) -> Value:
    """Raises a `Fault`."""
    return parse_expression(text, Place()).evaluate(cast(Context, _Nowhere()))
