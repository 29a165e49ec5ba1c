"""Graphviz DOT. pydot refuses files that Graphviz takes, such as those with ";" between attributes."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from lark import Tree

from cowsim.topology.draft import MAX_LINKS, Draft
from cowsim.topology.formats.attributes import ROLES, add_edge, add_node
from cowsim.topology.formats.grammar import parse

_ESCAPE = re.compile(r'\\(["\\\n])')

_End = tuple[str, str]
"""A node and its port, which may be empty."""
_Defaults = dict[str, dict[str, str]]


@dataclass
class _Item:
    line: int
    attributes: dict[str, str]


@dataclass
class _Subgraph:
    """One with a name may be opened again, and then still has its nodes and its own defaults."""

    members: dict[_End, None] = field(default_factory=dict)
    defaults: _Defaults = field(default_factory=lambda: {"node": {}, "edge": {}, "graph": {}})
    named: dict[str, "_Subgraph"] = field(default_factory=dict)


def _text(name: Any) -> str:
    if isinstance(name, Tree):
        return "".join(map(_text, name.children))
    if name.type == "STRING":
        return _ESCAPE.sub(lambda escape: escape[1].strip("\n"), name[1:-1])
    return str(name[1:-1] if name.type == "HTML" else name)


def _attributes(tree: Any) -> dict[str, str]:
    pairs = (attribute.children for attribute in (tree.children if tree else ()))
    return {_text(name).lower(): _text(value) if value else "true" for name, value in pairs}


class _Graph:
    """Follows the statements as Graphviz does: defaults are scoped, and an edge may join whole groups."""

    def __init__(self, tree: Tree[Any], draft: Draft) -> None:
        strict, kind, _, block = tree.children
        self.draft = draft
        self.strict = strict is not None
        self.directed = str(kind).lower() == "digraph"
        self.nodes: dict[str, _Item] = {}
        self.edges: dict[Hashable, tuple[str, str, _Item]] = {}
        self._line = 1
        self._listed = 0
        self._block(block, _Subgraph(), _Subgraph().defaults)

    def _block(self, block: Any, scope: _Subgraph, outer: _Defaults) -> list[_End]:
        """Returns the nodes named inside."""
        defaults = {kind: outer[kind] | own for kind, own in scope.defaults.items()}
        for statement in block.children:
            if statement.data == "defaults":
                kind, attributes = statement.children
                for changed in (defaults, scope.defaults):
                    changed[kind.lower()] |= _attributes(attributes)
            elif statement.data == "chain":
                scope.members |= {(node, ""): None for node, _ in self._chain(statement, scope, defaults)}
        return list(scope.members)

    def _subgraph(self, subgraph: Any, parent: _Subgraph, defaults: _Defaults) -> list[_End]:
        *names, block = subgraph.children
        scope = parent.named.setdefault(_text(names[0]), _Subgraph()) if names else _Subgraph()
        return self._block(block, scope, defaults)

    def _chain(self, chain: Any, scope: _Subgraph, defaults: _Defaults) -> list[_End]:
        *sides, listed = chain.children
        attributes = _attributes(listed)
        groups = [
            [self._end(end, defaults) for end in side.children]
            if side.data == "ends"
            else self._subgraph(side, scope, defaults)
            for side in sides
        ]
        if [side.data for side in sides] == ["ends"]:
            for node, _ in groups[0]:
                self.nodes[node].attributes |= attributes
        for tails, heads in itertools.pairwise(groups):
            self._listed += len(tails) * len(heads)
            if self._listed > 2 * MAX_LINKS:
                self.draft.refuse(f"more than the limit of {MAX_LINKS} links", self._line)
            for tail, head in itertools.product(tails, heads):
                self._add_edge(tail, head, defaults["edge"], attributes)
        return [end for group in groups for end in group]

    def _end(self, end: Any, defaults: _Defaults) -> _End:
        node, port, *_ = *map(_text, end.children), ""
        self._line = next(end.scan_values(lambda _: True)).line
        if node not in self.nodes:
            self.nodes[node] = _Item(self._line, dict(defaults["node"]))
            self.draft.check_device_count(len(self.nodes), self._line)
        return node, port

    def _add_edge(self, tail: _End, head: _End, defaults: dict[str, str], own: dict[str, str]) -> None:
        """In a strict graph, an edge that is named again takes the new attributes."""
        pair = (tail[0], head[0]) if self.directed else frozenset((tail[0], head[0]))
        new = tail[0], head[0], _Item(self._line, dict(defaults))
        first_tail, _, edge = self.edges.setdefault(pair if self.strict else len(self.edges), new)
        ports = (tail[1], head[1]) if first_tail == tail[0] else (head[1], tail[1])
        edge.attributes |= own | {
            name: port for name, port in zip(("tailport", "headport"), ports, strict=True) if port
        }


def read(text: str, draft: Draft) -> None:
    graph = _Graph(parse("dot", text, draft), draft)
    for name, node in graph.nodes.items():
        # A label is for drawing, and may be a whole HTML table.
        node.attributes.pop("label", None)
        if name.startswith("H-") and node.attributes.keys().isdisjoint(ROLES):
            node.attributes["type"] = "host"
        add_node(draft, name, node.attributes, node.line)
    for tail, head, edge in graph.edges.values():
        add_edge(draft, tail, head, edge.attributes, graph.directed, edge.line)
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
