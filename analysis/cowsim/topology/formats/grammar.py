"""Parsing DOT and GML with lark, so that every fault has a line."""

from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from cowsim.topology.draft import MAX_NESTING, Draft

LARGEST_PARSED = 32 * 2**20

_DEPTH_CHANGE = {"{": 1, "[": 1, "}": -1, "]": -1}


@cache
def _parser(name: str) -> Lark:
    return Lark.open(f"{name}.lark", rel_to=__file__, parser="lalr", maybe_placeholders=True)


def parse(name: str, text: str, draft: Draft) -> Tree[Token]:
    """By the grammar `name`.lark of this folder."""
    language = name.upper()
    if len(text) > LARGEST_PARSED:
        draft.refuse(f"larger than the limit of {LARGEST_PARSED >> 20} MiB for a {language} file")
    parser, depth, token = _parser(name).parse_interactive(text), 0, None
    try:
        for token in parser.iter_parse():
            depth += _DEPTH_CHANGE.get(token, 0)
            if depth > MAX_NESTING:
                draft.refuse(f"nested deeper than the limit of {MAX_NESTING}", token.line)
        tree: Tree[Token] = parser.feed_eof(token)  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        rest = text[error.pos_in_stream :][:20].partition("\n")[0]
        draft.refuse(f"cannot read {rest!r} as {language}; is a quote or comment left open?", error.line)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            draft.refuse(f"the {language} file ends here with a bracket open; was it cut short?", error.line)
        draft.refuse(f"{language} does not allow {error.token[:40]!r} here", error.line)
    return tree
