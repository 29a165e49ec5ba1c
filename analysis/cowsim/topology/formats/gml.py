"""GML. networkx's reader refuses the parallel links and repeated labels of real files."""

import html
import re
from dataclasses import dataclass, field

from cowsim.topology.draft import Draft
from cowsim.topology.formats.attributes import add_edge, add_node
from cowsim.topology.formats.tokens import Tokens

_TOKEN = re.compile(r'(?P<skip>\s+|#.*)|(?P<string>"[^"]*")|(?P<bracket>[\[\]])|(?P<word>[^\s\[\]"]+)')


@dataclass
class _Block:
    key: str
    line: int
    values: dict[str, str] = field(default_factory=dict)
    children: list["_Block"] = field(default_factory=list)


def read(text: str, draft: Draft) -> None:
    tokens = Tokens(text, _TOKEN, draft)
    top = _block(tokens, _Block("", 1), 0)
    if tokens.kind != "end":
        tokens.refuse("a key")
    graphs = [block for block in top.children if block.key == "graph"]
    if len(graphs) != 1:
        draft.refuse(f"expected one graph in this GML file, not {len(graphs)}")
    directed = graphs[0].values.get("directed") == "1"

    def required(block: _Block, key: str) -> str:
        if key not in block.values:
            draft.refuse(f"this {block.key} has no {key}", block.line)
        return block.values[key]

    for block in graphs[0].children:
        if block.key == "node":
            add_node(draft, required(block, "id"), block.values, block.line)
        elif block.key == "edge":
            ends = required(block, "source"), required(block, "target")
            add_edge(draft, *ends, block.values, directed, block.line)


def _block(tokens: Tokens, block: _Block, depth: int) -> _Block:
    tokens.check_depth(depth)
    while tokens.kind == "word":
        line = tokens.line
        if not tokens.text[0].isalpha() and tokens.text[0] != "_":
            tokens.refuse("a key")
        key = tokens.take().lower()
        if tokens.accept("["):
            block.children.append(_block(tokens, _Block(key, line), depth + 1))
            tokens.expect("]")
        elif tokens.kind in ("word", "string"):
            block.values[key] = html.unescape(tokens.take().strip('"'))
        else:
            tokens.refuse(f"a value for {key}")
    return block
