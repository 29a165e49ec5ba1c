"""Turns text into declarations and expression trees, by the grammar in ned.lark."""

import re
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark import __version__ as lark_version

from cowsim.files import replacing
from cowsim.ned.expressions import Expression, Tree, check_depth
from cowsim.ned.faults import Fault, Place
from cowsim.ned.matching import check_pattern
from cowsim.ned.operators import add
from cowsim.ned.quoting import STRING, split_outside_brackets, unquote
from cowsim.ned.stamps import cache_folder
from cowsim.ned.syntax import (
    Assignment,
    Block,
    Connection,
    Definition,
    End,
    Gate,
    Group,
    Loop,
    NedFile,
    Parameter,
    Part,
    Properties,
    Property,
)
from cowsim.ned.values import read_number, with_unit

DEEPEST_PROPERTY = 16  # brackets

_Step = tuple[Token, Token | None, Expression | None, Token | None]
_Clause = Loop | Expression


def _property_keys(text: str) -> dict[str, list[str]]:
    keys = {}
    for entry in split_outside_brackets(text, ";") if text.strip() else ():
        named = re.match(r"\s*([\w:.-]+)\s*=", entry)
        values = split_outside_brackets(entry[named.end() if named else 0 :], ",")
        keys[named[1] if named else ""] = [unquote(value.strip()) for value in values]
    return keys


def _double_quoted(text: str) -> str:
    other = {"\\'": "'", '"': '\\"'} if text[0] == "'" else {}
    return '"' + re.sub(r'\\.|"', lambda found: other.get(found[0], found[0]), text[1:-1]) + '"'


def _by_identity(properties: list[Property]) -> Properties:
    return {(each.name, each.subscript): each for each in properties}


def _expressions(item: Group | Connection) -> Iterator[Expression | None]:
    if isinstance(item, Group):
        yield from item.clause[1:] if isinstance(item.clause, Loop) else (item.clause,)
        for inner in item.items:
            yield from _expressions(inner)
        return
    for end in (item.source, item.target):
        yield from (end.module_index, end.gate_index)
    if item.channel:
        assignments = [parameter.assignment for parameter in item.channel.block.parameters]
        yield from (each.expression for each in (*assignments, item.channel.like_type) if each)


def _under(clauses: list[_Clause], items: list[Group | Connection]) -> Group | Connection:
    if len(clauses) > 50:
        raise Fault("more than the limit of 50 loops and conditions on one connection")
    for clause in reversed(clauses):
        if isinstance(clause, Loop):
            for expression in filter(None, (each for item in items for each in _expressions(item))):
                expression.loop_variables.add(clause.variable)
        items = [Group(clause, items)]
    return items[0]


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Turns each rule of ned.lark into its declaration or expression tree as it is parsed."""

    path: Path | None = None
    line = 1  # of the latest operand, which places an expression

    def _place(self, token: Token) -> Place:
        self.line = token.line or self.line
        return Place(self.path, token.line)

    def file(self, *items: Any) -> NedFile:
        imports = [item for item in items if type(item) is tuple]
        return NedFile(imports, [item for item in items if isinstance(item, Definition)])

    def package(self, _: Token) -> None:
        return None

    def import_(self, statement: Token) -> tuple[str, Place]:
        return statement.split()[1], self._place(statement)

    def dotted(self, *names: Token) -> Token:
        return names[0].update(value=".".join(names))

    def names(self, *names: Token) -> list[str]:
        return [str(name) for name in names]

    def kind(self, *words: Token) -> str:
        return " ".join(words)

    declared = direction = function = kind

    def _list(self, *items: Any) -> list[Any]:
        return list(items)

    gates = types = submodules = clauses = end = step = properties = gate_size = entry = _list

    def definition(self, kind: str, name: Token, extends: Any, likes: Any, *sections: Any) -> Definition:
        block, block.gates, inner, submodules, (connections, loose) = sections
        place = self._place(name)
        return Definition(
            kind, str(name), extends or [], likes or [], block, inner, submodules, connections, loose, place
        )

    def parameters(self, *items: Any) -> Block:
        return Block(
            [item for item in items if isinstance(item, Parameter)],
            [item for item in items if type(item) is tuple],
            _by_identity([item for item in items if isinstance(item, Property)]),
        )

    def parameter(self, kind: str | None, name: Token, before: Any, value: Any, after: Any) -> Parameter:
        place = self._place(name)
        if value:
            value.expression.place = place
        return Parameter(str(name), kind or "", value, _by_identity(before + (after or [])), place)

    def pattern(self, text: Token, value: Assignment) -> tuple[str, Assignment]:
        value.expression.place = self._place(text)
        check_pattern(str(text))
        return str(text), value

    def fixed(self, tree: Tree) -> Assignment:
        return Assignment(self.located(tree), False)

    def default(self, tree: Tree) -> Assignment:
        return Assignment(self.located(tree), True)

    def own_default(self) -> Assignment:
        return self.fixed(("lacking", "`= default` in NED"))

    def property(self, text: Token) -> Property:
        place = self._place(text)
        head, _, rest = text[1:].partition("(")
        name, _, subscript = head.strip().removesuffix("]").partition("[")
        return Property(name, subscript.strip(), _property_keys(rest[:-1]), place)

    def gate(self, direction: str | None, name: Token, size: Any, properties: list[Property]) -> Gate:
        sized = size[0] if size else None
        return Gate(
            str(name), direction or "", bool(size), sized, _by_identity(properties), self._place(name)
        )

    def named_type(self, name: Token) -> Part:
        return Part("", str(name), Block(), self._place(name))

    def like_type(self, _: Token, value: Assignment | None, __: Token, interface: Token) -> Part:
        return Part("", str(interface), Block(), self._place(interface), True, value)

    def body(self, block: Block, gates: list[Gate]) -> Block:
        block.gates = gates
        return block

    def submodule(self, name: Token, size: Any, part: Part, condition: Any, body: Any = None) -> Part:
        part.name, part.size, part.condition, part.block = str(name), size, condition, body or part.block
        return part

    def connections(self, loose: Token | None = None, *items: Any) -> tuple[list[Any], bool]:
        return list(items), loose is not None

    def group(self, clauses: list[_Clause] | None, *items: Group | Connection) -> Group | Connection:
        return _under(clauses or [self.located(("constant", True))], list(items))

    def _end(self, steps: list[_Step]) -> End:
        *owner, (gate, half, gate_index, takes_next) = steps
        module, misplaced_half, module_index, misplaced_next = owner[0] if owner else ("", None, None, None)
        if len(owner) > 1 or misplaced_half or misplaced_next or (gate_index and takes_next):
            raise self._place(gate).error("expected a gate, such as node[2].port[0] or node.port++")
        return End(str(module), module_index, str(gate), str(half or ""), gate_index, bool(takes_next))

    def connection(self, left: Any, arrow: Token, channel: Any, second: Any, right: Any, clauses: Any) -> Any:
        place = self._place(arrow)
        if second and second != arrow:
            raise place.error("the two arrows of a connection differ")
        source, target = map(self._end, (right, left) if arrow == "<--" else (left, right))
        if channel:
            channel.place = place
        return _under(clauses or [], [Connection(source, target, arrow == "<-->", channel, place)])

    def loop(self, variable: Token, first: Expression, last: Expression) -> Loop:
        return Loop(str(variable), first, last)

    def condition(self, expression: Expression) -> Expression:
        return expression

    def named_channel(self, steps: list[_Step]) -> Part:
        if any(any(step[1:]) for step in steps):
            raise self._place(steps[0][0]).error("expected the name of a channel type")
        return self.named_type(self.dotted(*(step[0] for step in steps)))

    def channel(self, name: Token | None, part: Part, body: Block | None) -> Part:
        part.name, part.block = str(name or ""), body or part.block
        return part

    def inline_channel(self, name: Token | None, body: Block) -> Part | None:
        assigned = {parameter.name for parameter in body.parameters}
        kind = "Datarate" if assigned - {"delay", "disabled"} else "Delay" if assigned else "Ideal"
        is_empty = not (name or assigned or body.properties)
        return None if is_empty else Part(str(name or ""), f"ned.{kind}Channel", body, Place())

    def located(self, tree: Tree) -> Expression:
        check_depth(tree)
        return Expression(tree, Place(self.path, self.line))

    def conditional(self, *trees: Tree) -> Tree:
        return ("conditional", *trees)

    def binary(self, left: Tree, symbol: Token, right: Tree) -> Tree:
        return ("binary", str(symbol), left, right)

    def unary(self, symbol: Token, operand: Tree) -> Tree:
        return ("unary", str(symbol), operand)

    def number(self, text: Token) -> Tree:
        self._place(text)
        return ("constant", read_number(str(text)))

    def quantity(self, *tokens: Token) -> Tree:
        self._place(tokens[0])
        # In 1h30min, all after the first number looks like one name.
        words = [
            word
            for n, token in enumerate(tokens)
            for word in (re.split("([0-9]+)", token) if n % 2 else [token])
        ]
        pairs = zip(words[::2], words[1::2], strict=True)
        terms = [with_unit(read_number(str(number)), str(unit)) for number, unit in pairs]
        total = terms[-1]
        for term in terms[:-1]:
            total = add(total, term)
        return ("constant", total)

    def string(self, text: Token) -> Tree:
        self._place(text)
        return ("constant", unquote(_double_quoted(text)))

    def boolean(self, text: Token) -> Tree:
        self._place(text)
        return ("constant", text == "true")

    def call(self, name: str, *arguments: Tree) -> Tree:
        return ("call", name, arguments)

    def collection(self, *_: Any) -> Tree:
        return ("lacking", "arrays and objects")

    def reference(self, *steps: tuple[str, Tree | None]) -> Tree:
        return ("reference", steps)

    def part(self, name: Token, subscript: Tree | None) -> tuple[str, Tree | None]:
        self._place(name)
        return str(name), subscript


_BUILDER = _Builder()
_ONE_AT_A_TIME = threading.Lock()


@cache
def _lark() -> Lark:
    """Building the parse tables takes longer than all the rest of a short command, so they are kept."""
    grammar = Path(__file__).with_name("ned.lark").read_text(encoding="utf-8")
    bracketed = r"\([^()]*\)"
    for _ in range(DEEPEST_PROPERTY - 1):
        bracketed = rf'\((?:"(?:[^"\\\n]|\\.)*+"|[^()"]|{bracketed})*+\)'
    grammar += f"BRACKETED: /{bracketed}/\n"
    load = partial(
        Lark, grammar, parser="lalr", lexer="basic", start=["file", "located"], transformer=_BUILDER
    )
    name = f"ned-{zlib.crc32(grammar.encode()):08x}-{sys.implementation.cache_tag}-lark{lark_version}"
    with suppress(OSError, RuntimeError):
        tables = cache_folder() / name
        if tables.is_file():
            return load(cache=str(tables))
        with replacing(tables) as fresh:
            return load(cache=str(fresh))
    return load()


def _parse(text: str, start: str, path: Path | None) -> Any:
    """A fault's line is left in the builder."""
    _BUILDER.path, _BUILDER.line = path, 1
    try:
        return _lark().parse(text, start)
    except UnexpectedCharacters as error:
        _BUILDER.line = error.line
        unclosed = error.char in "\"'"
        raise Fault("a string has no closing quote" if unclosed else f"unexpected {error.char!r}") from None
    except UnexpectedToken as error:
        _BUILDER.line = error.token.line or 1
        found = "end of text" if error.token.type == "$END" else repr(str(error.token)[:40])
        hint = "; is a semicolon missing?" if "SEMICOLON" in error.expected and start == "file" else ""
        if text.startswith(("/*", "#"), error.token.start_pos) and start == "file":
            hint = "; a comment starts with //"
        raise Fault(f"unexpected {found}{hint}") from None


def parse_file(text: str, path: Path) -> NedFile:
    with _ONE_AT_A_TIME:
        try:
            parsed: NedFile = _parse(text, "file", path)
        except Fault as fault:
            raise Place(path, _BUILDER.line).blame(fault) from None
    return parsed


def parse_tree(text: str) -> Tree:
    """Raises a `Fault`."""
    if "//" in re.sub(STRING, "", text):
        raise Fault("// is no operator, and a comment starts with #")
    with _ONE_AT_A_TIME:
        expression: Expression = _parse(text, "located", None)
    return expression.tree
