"""GML. networkx's reader refuses the parallel links and repeated labels of real files."""

import html
from collections.abc import Iterator
from typing import Any, NamedTuple

from lark import Tree

from cowsim.topology.draft import Draft
from cowsim.topology.formats.attributes import add_edge, add_node
from cowsim.topology.formats.grammar import parse


class _Block(NamedTuple):
    key: str
    line: int
    values: dict[str, str]
    entries: list[Tree[Any]]


def _blocks(entries: list[Any]) -> Iterator[_Block]:
    for key, *inside in (entry.children for entry in entries if entry.data == "block"):
        pairs = (entry.children for entry in inside if entry.data == "value")
        values = {name.lower(): html.unescape(value.strip('"')) for name, value in pairs}
        yield _Block(key.lower(), key.line, values, inside)


def read(text: str, draft: Draft) -> None:
    graphs = [block for block in _blocks(parse("gml", text, draft).children) if block.key == "graph"]
    if len(graphs) != 1:
        line = graphs[1].line if graphs else 1
        draft.refuse(f"expected one graph in this GML file, not {len(graphs)}", line)
    directed = graphs[0].values.get("directed") == "1"

    def required(block: _Block, key: str) -> str:
        if key not in block.values:
            draft.refuse(f"this {block.key} has no {key}", block.line)
        return block.values[key]

    for block in _blocks(graphs[0].entries):
        if block.key == "node" and block.values.get("isgroup") == "1":
            draft.warn("dropped the nodes that are groups of a drawing", block.line)
        elif block.key == "node":
            add_node(draft, required(block, "id"), block.values, block.line)
        elif block.key == "edge":
            ends = required(block, "source"), required(block, "target")
            add_edge(draft, *ends, block.values, directed, block.line)
