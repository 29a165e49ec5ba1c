"""What the columns of an edge list or a cabling sheet are, by their headings or by --columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from cowsim.errors import InputError
from cowsim.topology.formats.attributes import MEASURES

SIDES = ("source", "target")
_ROLES = (*SIDES, *(f"{side}_{detail}" for detail in ("port", "type") for side in SIDES), "host", "switch")
_SKIP = ("", "-", "_", "skip")
# Such a heading keeps its capitals, as it would otherwise be Gb/s.
IN_BYTES = re.compile(r"GB(?:/s|ps)")

_PLAIN = ("source|src|from|origin", "target|dst|destination|dest|to")
_SIDE_WORDS = (
    f"{_PLAIN[0]}|start|local|left|first|tail|[a1ui]",
    f"{_PLAIN[1]}|end|remote|peer|neighbou?r|right|second|head|[b2zvj]",
)
_WORD = re.compile(
    r"(?P<port>port|interface|iface|intf)|(?P<type>type|role)"
    r"|(?P<thing>switch|sw|node|device|dev|router|vertex|hostname|system|endpoint|side)|(?P<host>host|server|hca)"
    rf"|(?P<filler>name|id|number|num|no)|(?P<target>{_SIDE_WORDS[1]})|(?P<source>{_SIDE_WORDS[0]})"
)
_PLAIN_HEADING = [re.compile(rf"(?:{words})(?:node|switch|device)?(?:id)?") for words in _PLAIN]


@dataclass
class Columns:
    """Places in a row, from 0."""

    ends: tuple[int, int] = (0, 1)
    attributes: dict[str, int] = field(default_factory=dict)
    host_end: int | None = None
    """Which of the two ends is always a host."""
    names: Sequence[str] = ()
    """Empty where nothing says what the columns are."""
    certain: bool = False
    """No switch would be called as these headings are."""

    def unused(self) -> list[str]:
        used = {*self.ends, *self.attributes.values()}
        return [name for place, name in enumerate(self.names) if place not in used and name not in _SKIP]


def _squeezed(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def plain_side(heading: str) -> int | None:
    """0 for a heading such as "source" or "From node", and 1 for one such as "to"."""
    return next((side for side in (0, 1) if _PLAIN_HEADING[side].fullmatch(_squeezed(heading))), None)


def _kinds(heading: str) -> set[str]:
    """What the words are that make up a heading; nothing if one of them is unknown."""
    text = re.sub(r"^end(?=[ab12z]$)", "side", _squeezed(heading))
    words = list(_WORD.finditer(text[:40]))
    kinds = [word.lastgroup or "" for word in words]
    known = "".join(word[0] for word in words) == text and sum(kind in SIDES for kind in kinds) < 2
    return set(kinds) if known else set()


def _side(kinds: set[str]) -> int | None:
    return next((side for side in (0, 1) if SIDES[side] in kinds), None)


def by_headings(cells: Sequence[str], ends: tuple[int, int] | None = None) -> Columns | None:
    """None unless the cells name both ends of a link, or `ends` says which do."""
    kinds = [_kinds(cell) for cell in cells]
    plain = [[place for place, cell in enumerate(cells) if plain_side(cell) == side] for side in (0, 1)]
    nodes = [place for place, kind in enumerate(kinds) if kind - {"filler"} and not kind & {"port", "type"}]
    if ends is None and all(plain):
        ends = plain[0][0], plain[1][0]
    elif ends is None:
        if len(nodes) != 2:
            return None
        turned = _side(kinds[nodes[0]]) == 1 or _side(kinds[nodes[1]]) == 0
        ends = (nodes[1], nodes[0]) if turned else (nodes[0], nodes[1])
    columns = Columns(ends, names=[cell if IN_BYTES.search(cell) else cell.lower() for cell in cells])
    for place, (name, kind) in enumerate(zip(columns.names, kinds, strict=True)):
        side = _side(kind)
        if side is None and "port" in kind:
            # A plain "Port" follows its device.
            before = [end for end in ends if end < place]
            side = ends.index(max(before)) if before else None
        if name in MEASURES:
            columns.attributes.setdefault(name, place)
        elif side is not None and place not in ends and len(details := kind & {"port", "type"}) == 1:
            columns.attributes.setdefault(f"{SIDES[side]}_{details.pop()}", place)
    hosts = [side for side in (0, 1) if kinds[ends[side]] - {"filler"} == {"host"}]
    if len(hosts) == 1 and "switch" in columns.names[ends[1 - hosts[0]]]:
        columns.host_end = hosts[0]
    columns.certain = all(plain) or any(name.endswith("_port") for name in columns.attributes)
    return columns


def by_choice(choice: str, top_rows: Sequence[Sequence[str]]) -> tuple[Columns, int | None]:
    """Also which of `top_rows` holds the headings, if the choice names them."""
    words = [word.strip().lower() for word in choice.split(",")]
    picks = len(words) in (2, 4) and len(set(words)) == len(words)
    for number, cells in enumerate(top_rows):
        names = [cell.lower() for cell in cells]
        if picks and set(words) <= set(names) and not all(map(str.isdecimal, words)):
            return _picked([names.index(word) for word in words], cells), number
    if picks and all(re.fullmatch("[1-9][0-9]{0,2}", word) for word in words):
        places = [int(word) - 1 for word in words]
        return _picked(places, ["-"] * (max(places) + 1)), None
    named = [word for word in words if word not in _SKIP]
    if (
        set(named) <= {*_ROLES, *MEASURES}
        and len(set(named)) == len(named)
        and (columns := by_headings(["-" if word in _SKIP else word for word in words]))
    ):
        return columns, None
    raise InputError(
        "--columns says what each column is, as in source,source_port,target,target_port,-,metres,gbps; "
        f"or it picks the two switches by heading or by number, as in 2,3. It cannot be {choice!r}"
    )


def _picked(places: list[int], cells: Sequence[str]) -> Columns:
    """Two places are the ends; four are an end, its port, the other end and its port."""
    ends = places[0], places[len(places) // 2]
    columns = by_headings(cells, ends) or Columns(ends)
    if len(places) == 4:
        columns.attributes |= {"source_port": places[1], "target_port": places[3]}
    return columns
