"""BookSim's anynet: a router or node, then what it is linked to, each with an optional latency."""

import re

from cowsim.topology.draft import Cable, Device, Draft

_COMMENT = re.compile(r"(?:#|//).*|/\*(?s:.*?\*/|(?P<unclosed>.*))")
_KINDS = ("router", "node")


def read(text: str, draft: Draft) -> None:
    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            draft.refuse("this comment has no closing */", text.count("\n", 0, comment.start()) + 1)
        return " " + "\n" * comment[0].count("\n")

    uncommented = _COMMENT.sub(blank, text)
    # A link that one end names again is still one link.
    arcs: dict[tuple[str, str], Cable] = {}
    for line, row in enumerate(uncommented.lower().split("\n"), 1):
        words = row.split()[::-1]
        if not words:
            continue
        head = _take_device(words, draft, line)
        while words:
            other = _take_device(words, draft, line)
            if (head, other) not in arcs:
                arcs[head, other] = Cable(head, other, line, directed=True)
                draft.add_cable(arcs[head, other])
            if words and not words[-1][0].isalpha():
                arcs[head, other].cycles = draft.whole_number(words.pop(), "a latency", line)
                if arcs[head, other].cycles == 0:
                    draft.refuse("a latency must be at least one cycle", line)


def _take_device(words: list[str], draft: Draft, line: int) -> str:
    kind = words.pop()
    if kind not in _KINDS:
        draft.refuse(f"expected router or node in this anynet file, not {kind!r}", line)
    number = draft.whole_number(words.pop() if words else "", f"what follows {kind}", line)
    name = f"{kind} {number}"
    if name not in draft.devices:
        draft.add_device(name, Device(name, kind == "node", line, number=number))
    return name
