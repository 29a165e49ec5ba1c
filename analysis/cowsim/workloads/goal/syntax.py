"""GOAL's statements, a line at a time: the usual spelling of each, or what is wrong with it."""

import re

from cowsim.errors import InputError

_LABEL = r"[A-Za-z]\w*"
_OPERATION = re.compile(
    rf"(?:({_LABEL}) ?: ?)?(?:(send) (\d+) ?b to (-?\d+)|(recv) (\d+) ?b from (-?\d+)|(calc) (\d+)())"
    r"((?: (?:tag -1|tag \d+|cpu \d+|nic \d+))*)",
    re.IGNORECASE | re.ASCII,
)
_DEPENDENCY = re.compile(rf"({_LABEL}) (i?requires) ({_LABEL})", re.IGNORECASE | re.ASCII)
_OPENING = re.compile(r"rank (\d+) ?\{", re.IGNORECASE | re.ASCII)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")
_FORMS = {
    "send": "send SIZEb to RANK [tag T] [cpu C] [nic I]",
    "recv": "recv SIZEb from RANK [tag T] [cpu C] [nic I]",
    "calc": "calc TIME [cpu C]",
    "requires": "LABEL requires LABEL",
    "irequires": "LABEL irequires LABEL",
    "rank": "rank NUMBER {",
}
MOST_DIGITS = 16


def without_comments(text: str) -> tuple[str, bool]:
    """Lines keep their numbers. Also says whether the text ends inside a comment."""
    unclosed = False

    def blank(comment: re.Match[str]) -> str:
        nonlocal unclosed
        unclosed = comment[0].startswith("/*") and not comment[0][2:].endswith("*/")
        return "\n" * comment[0].count("\n")

    return _COMMENT.sub(blank, text) if "/" in text else text, unclosed


def squeezed(text: str) -> str:
    """With single spaces, and none at the ends of a line."""
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


def _number(digits: str) -> str:
    if len(digits := digits.lstrip("0") or "0") > MOST_DIGITS:
        raise InputError(f"a number has more than {MOST_DIGITS} digits")
    if digits.startswith("-") and digits != "-1":
        raise InputError(f"there is no rank {digits}; only -1, for any source, is negative")
    return digits


def respelled(line: str) -> str:
    """`line` is squeezed."""
    if line in ("", "}"):
        return line
    if found := _OPERATION.fullmatch(line):
        kind, amount, peer = (part for part in found.groups()[1:-1] if part is not None)
        words = found[11].lower().split()
        fields = dict(zip(words[::2], map(_number, words[1::2]), strict=True))
        allowed = ("cpu",) if kind.lower() == "calc" else ("tag", "cpu", "nic")
        if 2 * len(fields) == len(words) and fields.keys() <= set(allowed):
            size = _number(amount)
            head = {"send": f"send {size}b to", "recv": f"recv {size}b from", "calc": f"calc {size}"}
            tail = (f"{name} {fields[name]}" for name in allowed if name in fields)
            label = found[1] and f"{found[1]}:"
            return " ".join(filter(None, (label, head[kind.lower()], peer and _number(peer), *tail)))
    if found := _DEPENDENCY.fullmatch(line):
        return f"{found[1]} {found[2].lower()} {found[3]}"
    if found := _OPENING.fullmatch(line):
        return f"rank {_number(found[1])} {{"
    meant = next((word for word in re.split(r"[ :]+", line.lower(), maxsplit=2)[:2] if word in _FORMS), None)
    expected = repr(_FORMS[meant]) if meant else "send, recv, calc, requires, irequires, rank or }"
    raise InputError(f"expected {expected}, not {line[:80]!r}")
