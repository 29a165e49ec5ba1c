"""Graphviz DOT. pydot refuses files that Graphviz takes, such as those with ";" between attributes."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from cowsim.topology.draft import MAX_LINKS, Draft
from cowsim.topology.formats.attributes import add_edge, add_node
from cowsim.topology.formats.tokens import Tokens

_TOKEN = re.compile(
    r"(?P<skip>\s+|(?://|#).*|/\*(?s:.*?)\*/)"
    r'|(?P<string>"(?s:[^"\\]++|\\.)*+")'
    r"|(?P<mark>->|--|[{}\[\];,=:+<])"
    r"|(?P<word>-?[\w.\x80-\U0010ffff]+)"
)
_ESCAPE = re.compile(r'\\(["\\\n])')

_End = tuple[str, str]
"""A node and its port, which may be empty."""
_Defaults = dict[str, dict[str, str]]


@dataclass
class _Item:
    line: int
    attributes: dict[str, str]


class _Parser:
    def __init__(self, text: str, draft: Draft) -> None:
        self.draft = draft
        self.tokens = Tokens(text, _TOKEN, draft)
        self.nodes: dict[str, _Item] = {}
        self.edges: dict[Hashable, tuple[str, str, _Item]] = {}
        self.strict = self.tokens.accept("strict")
        self.directed = self.tokens.take().lower() == "digraph"

    def graph(self) -> None:
        self._block({"node": {}, "edge": {}, "graph": {}}, 0)
        self.tokens.accept(";")
        if self.tokens.kind != "end":
            self.tokens.refuse("one graph in the file")

    def _block(self, outer: _Defaults, depth: int) -> list[_End]:
        """Returns the nodes named inside."""
        tokens = self.tokens
        tokens.check_depth(depth)
        if tokens.text != "{":
            self._identifier()
        tokens.expect("{")
        defaults = dict(outer)
        members: dict[_End, None] = {}
        while not tokens.accept("}"):
            if (kind := tokens.text.lower()) in defaults:
                tokens.take()
                defaults[kind] = defaults[kind] | self._attributes()
            elif not tokens.accept(";"):
                members |= {(node, ""): None for node, _ in self._statement(defaults, depth)}
        return list(members)

    def _statement(self, defaults: _Defaults, depth: int) -> list[_End]:
        tokens, line = self.tokens, self.tokens.line
        is_subgraph = tokens.text.lower() in ("{", "subgraph")
        groups = [self._ends(defaults, depth)]
        while tokens.accept("->") or tokens.accept("--"):
            groups.append(self._ends(defaults, depth))
        attributes = self._attributes()
        if len(groups) == 1 and not is_subgraph:
            for node, _ in groups[0]:
                self.nodes[node].attributes |= attributes
        for tails, heads in itertools.pairwise(groups):
            if len(self.edges) + len(tails) * len(heads) > 2 * MAX_LINKS:
                self.draft.refuse(f"more than the limit of {MAX_LINKS} links", line)
            for tail, head in itertools.product(tails, heads):
                self._add_edge(tail, head, _Item(line, defaults["edge"] | attributes))
        return [end for group in groups for end in group]

    def _add_edge(self, tail: _End, head: _End, edge: _Item) -> None:
        edge.attributes |= {
            name: port for name, port in (("tailport", tail[1]), ("headport", head[1])) if port
        }
        pair = (tail[0], head[0]) if self.directed else frozenset((tail[0], head[0]))
        self.edges.setdefault(pair if self.strict else len(self.edges), (tail[0], head[0], edge))

    def _ends(self, defaults: _Defaults, depth: int) -> list[_End]:
        """One side of an edge. A graph's own `name = value` has none."""
        tokens = self.tokens
        if tokens.accept("subgraph") or tokens.text == "{":
            return self._block(defaults, depth + 1)
        ends: list[_End] = []
        while not ends or tokens.accept(","):
            line, node = tokens.line, self._identifier()
            if tokens.accept("="):
                self._identifier()
                break
            port = self._identifier() if tokens.accept(":") else ""
            if tokens.accept(":"):
                self._identifier()
            self.nodes.setdefault(node, _Item(line, dict(defaults["node"])))
            self.draft.check_device_count(len(self.nodes), line)
            ends.append((node, port))
        return ends

    def _attributes(self) -> dict[str, str]:
        tokens, attributes = self.tokens, {}
        while tokens.accept("["):
            while not tokens.accept("]"):
                name = self._identifier().lower()
                attributes[name] = self._identifier() if tokens.accept("=") else "true"
                if tokens.text in (",", ";"):
                    tokens.take()
        return attributes

    def _identifier(self) -> str:
        tokens = self.tokens
        if tokens.text == "<":
            return tokens.take_bracketed()
        if tokens.kind == "word":
            return tokens.take()
        pieces: list[str] = []
        while not pieces or tokens.accept("+"):
            if tokens.kind != "string":
                tokens.refuse("a name")
            pieces.append(_ESCAPE.sub(lambda escape: escape[1].strip("\n"), tokens.take()[1:-1]))
        return "".join(pieces)


def read(text: str, draft: Draft) -> None:
    parser = _Parser(text, draft)
    parser.graph()
    for name, node in parser.nodes.items():
        # A label is for drawing, and may be a whole HTML table.
        node.attributes.pop("label", None)
        node.attributes.setdefault("type", "host" if name.startswith("H-") else "switch")
        add_node(draft, name, node.attributes, node.line)
    for tail, head, edge in parser.edges.values():
        add_edge(draft, tail, head, edge.attributes, parser.directed, edge.line)
    _forget_shared_ports(draft)


def _forget_shared_ports(draft: Draft) -> None:
    """In a drawing, several edges may start from one port."""
    far_ends = {
        (near, far)
        for cable in draft.cables
        for near, far in itertools.permutations(((cable.a, cable.a_port), (cable.b, cable.b_port)))
        if near[1] is not None
    }
    shared = sorted(
        f"port {port} of {node}" for (node, port), uses in Counter(n for n, _ in far_ends).items() if uses > 1
    )
    if shared:
        draft.warn(f"{shared[0]} has several cables, so the file's port numbers are not used")
        for cable in draft.cables:
            cable.a_port = cable.b_port = None
