"""The topology files of HPCC, and of ASTRA-sim's and SimAI's ns-3 models: counts, the switches, the links."""

import re
from typing import NamedTuple

from cowsim.topology.draft import Cable, Device, Draft, is_whole_number
from cowsim.topology.formats.attributes import read_rate
from cowsim.topology.formats.capture import pass_over
from cowsim.topology.formats.quantities import nanoseconds_of, number_of

_HPCC_COUNTS, _SIMAI_COUNTS = 3, 6
_EXPECTED_LINK = "a link, as 0 4 100Gbps 0.001ms 0: two nodes, the rate, the delay and the error rate"


class _Row(NamedTuple):
    line: int
    words: list[str]


def read(text: str, draft: Draft) -> None:
    split = (re.findall(r"[^\s,;]+", row.partition("#")[0]) for row in text.split("\n"))
    rows = [_Row(line, words) for line, words in enumerate(split, 1) if words][::-1]
    while rows and not is_whole_number(rows[-1].words[0]):
        pass_over(" ".join(rows[-1].words), rows.pop().line, False, "", draft)
    header = rows.pop() if rows else _Row(1, [])
    nodes, switch_count, links = _counts(header, draft)
    switches: set[int] = set()
    while rows and len(switches) < switch_count and all(map(is_whole_number, rows[-1].words)):
        switches.update(map(int, rows.pop().words))
    if len(switches) != switch_count or max(switches, default=-1) >= nodes:
        draft.refuse(f"expected {switch_count} different switches below {nodes} after this line", header.line)
    for node in range(nodes):
        draft.add_device(node, Device(str(node), node not in switches, header.line, number=node))
    if len(rows) < links:
        draft.refuse(
            f"this line counts {links} links, but {len(rows)} follow; was it cut short?", header.line
        )
    for _ in range(links):
        _add_link(rows.pop(), draft)
    if rows:
        draft.warn(f"ignored the {len(rows)} line(s) after the {links} links that it counts", rows[-1].line)


def _counts(header: _Row, draft: Draft) -> tuple[int, int, int]:
    """Of nodes, switches and links."""
    line, words = header
    if len(words) not in (_HPCC_COUNTS, _SIMAI_COUNTS):
        cause = "expected the numbers of nodes, switches and links, or SimAI's five numbers and GPU type"
        draft.refuse(cause, line)
    nodes, *others, links = (draft.whole_number(word, "a count", line) for word in words[:5])
    draft.check_device_count(nodes, line)
    if len(words) == _HPCC_COUNTS:
        return nodes, others[0], links
    _, within_servers, between_servers = others
    if within_servers:
        draft.warn(f"took the {within_servers} NVSwitch(es) for switches like the others", line)
    return nodes, within_servers + between_servers, links


def _add_link(row: _Row, draft: Draft) -> None:
    line, words = row
    delay = nanoseconds_of(words[3]) if len(words) in (4, 5) else None
    errors = number_of(words[4]) if len(words) == 5 else 0
    if delay is None or errors is None or number_of(words[2]) is not None:
        draft.refuse(f"expected {_EXPECTED_LINK}", line)
    if errors:
        draft.warn("ignored the links' error rates", line)
    if not delay:
        draft.warn("links with a delay of 0 get the default cable's", line)
    a, b = (draft.whole_number(word, "a node", line) for word in words[:2])
    draft.add_cable(Cable(a, b, line, rate=read_rate(draft, words[2], line), nanoseconds=delay))
