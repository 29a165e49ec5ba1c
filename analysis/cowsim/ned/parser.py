"""Parses NED files and single expressions.

Loading the grammar takes longer than all the rest of a short run. So our own NED files are kept
parsed, and plain literals and arithmetic on numbers, which is all that most ini files hold, are read
without it.
"""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cowsim.ned.expressions import Expression, Tree
from cowsim.ned.faults import Place
from cowsim.ned.kept import is_ours, kept
from cowsim.ned.quoting import STRING, unquote
from cowsim.ned.syntax import NedFile
from cowsim.ned.values import Value, read_number, with_unit

_QUANTITY = re.compile(r"(?!0[xX])([0-9]++(?:\.[0-9]+)?+(?:[eE][-+]?[0-9]+)?+) ?([A-Za-z]*)")
_ARITHMETIC = re.compile(r"[0-9(][0-9.+*/() -]{0,99}")
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def _parse_file(text: str, path: Path) -> NedFile:
    from cowsim.ned import grammar

    return grammar.parse_file(text, path)


def parse_ned(text: str, path: Path) -> NedFile:
    return kept(path, text, lambda: _parse_file(text, path)) if is_ours(path) else _parse_file(text, path)


def _literal(text: str) -> Value | None:
    if number := _QUANTITY.fullmatch(text):
        return with_unit(read_number(number[1]), number[2])
    return unquote(text) if re.fullmatch(STRING, text) else {"true": True, "false": False}.get(text)


def _arithmetic(node: ast.expr, text: str) -> Tree:
    """Python groups these four operators as NED does. Anything else is a `SyntaxError`."""
    if isinstance(node, ast.BinOp) and (symbol := _OPERATORS.get(type(node.op))):
        return "binary", symbol, _arithmetic(node.left, text), _arithmetic(node.right, text)
    if (number := _literal(text[node.col_offset : node.end_col_offset])) is None:
        raise SyntaxError
    return "constant", number


@lru_cache(maxsize=2**12)
def parse_expression(text: str, place: Place) -> Expression:
    """Raises a `Fault`."""
    if (value := _literal(text)) is not None:
        return Expression(("constant", value), place)
    if _ARITHMETIC.fullmatch(text):
        with suppress(SyntaxError):
            return Expression(_arithmetic(ast.parse(text, mode="eval").body, text), place)
    from cowsim.ned import grammar

    return Expression(grammar.parse_tree(text), place)
