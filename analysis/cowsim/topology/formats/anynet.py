"""BookSim's anynet: a router or node, then what it is linked to, each with an optional latency."""

import re

from cowsim.topology.draft import Cable, Device, Draft
from cowsim.topology.formats.capture import pass_over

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
        if not draft.devices and set(words).isdisjoint(_KINDS):
            pass_over(row.strip(), line, False, "", draft)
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
    _report_missing_latencies(arcs, draft)


def _report_missing_latencies(arcs: dict[tuple[str, str], Cable], draft: Draft) -> None:
    timed = {ends for ends, arc in arcs.items() if arc.cycles}
    between_routers = [(a, b) for a, b in arcs if a.startswith("router") and b.startswith("router")]
    partial = [(a, b) for a, b in between_routers if not {(a, b), (b, a)} <= timed]
    if timed and partial:
        draft.warn(
            "in BookSim a latency holds one way, and is 1 cycle where none is given; "
            "here it holds both ways, and a link without one is a default cable",
            arcs[next((ends for ends in partial if ends in timed), partial[0])].line,
        )


def _take_device(words: list[str], draft: Draft, line: int) -> str:
    kind = words.pop()
    if kind not in _KINDS:
        draft.refuse(f"expected router or node in this anynet file, not {kind!r}", line)
    number = draft.whole_number(words.pop() if words else "", f"what follows {kind}", line)
    name = f"{kind} {number}"
    if name not in draft.devices:
        draft.add_device(name, Device(name, kind == "node", line, number=number))
    return name
