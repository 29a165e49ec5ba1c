"""Parses NED files and single expressions.

Loading the grammar takes longer than all the rest of a short run. So our own NED files are kept
parsed, and plain literals, which is all that most ini files hold, are read without it.
"""

import re
from functools import lru_cache
from pathlib import Path

from cowsim.ned.expressions import Expression
from cowsim.ned.faults import Place
from cowsim.ned.kept import is_ours, kept
from cowsim.ned.quoting import STRING, unquote
from cowsim.ned.syntax import NedFile
from cowsim.ned.values import Value, read_number, with_unit

_QUANTITY = re.compile(r"(?!0[xX])([0-9]++(?:\.[0-9]+)?+(?:[eE][-+]?[0-9]+)?+) ?([A-Za-z]*)")


def _parse_file(text: str, path: Path) -> NedFile:
    from cowsim.ned import grammar

    return grammar.parse_file(text, path)


def parse_ned(text: str, path: Path) -> NedFile:
    return kept(path, text, lambda: _parse_file(text, path)) if is_ours(path) else _parse_file(text, path)


def _literal(text: str) -> Value | None:
    if number := _QUANTITY.fullmatch(text):
        return with_unit(read_number(number[1]), number[2])
    return unquote(text) if re.fullmatch(STRING, text) else {"true": True, "false": False}.get(text)


@lru_cache(maxsize=2**12)
def parse_expression(text: str, place: Place) -> Expression:
    """Raises a `Fault`."""
    if (value := _literal(text)) is not None:
        return Expression(("constant", value), place)
    from cowsim.ned import grammar

    return Expression(grammar.parse_tree(text), place)
