"""String literals of NED and ini files, and tokens of the manifest."""

import re

from cowsim.ned.faults import Fault

STRING = r'"(?:[^"\\\n]|\\.|\\\n)*+"'

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_TOKEN_ESCAPES = str.maketrans(_ESCAPES)
_LITERAL_ESCAPES = str.maketrans(
    {chr(code): f"\\x{code:02x}" for code in (*range(32), 127)} | _ESCAPES | {"\b": "\\b", "\f": "\\f"}
)
_UNESCAPED = {b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"\n": b""}
_BARE_TOKEN = re.compile(r'[^\x00-\x20\x7f"\\]+')


def literal(text: str) -> str:
    """A string as OMNeT++ prints it."""
    return f'"{text.translate(_LITERAL_ESCAPES)}"'


def ned_string(text: str) -> str:
    """A string literal that means `text` in a NED file, an ini file or an option."""
    # In an ini file a dollar sign could start a variable.
    return literal(text).replace("$", "\\x24")


def _unescape(match: re.Match[bytes]) -> bytes:
    escape = match[1]
    if len(escape) > 1:
        return bytes([int(escape[1:], 16)])
    if escape in _UNESCAPED:
        return _UNESCAPED[escape]
    if escape in b'\\"':
        return escape
    raise Fault(f"unknown escape \\{escape.decode(errors='replace')} in a string; write a backslash as \\\\")


def unquote(text: str) -> str:
    """The meaning of a string literal. Other text stands for itself."""
    if not re.fullmatch(STRING, text):
        return text
    try:
        return re.sub(rb"(?s)\\(x[0-9a-fA-F]{1,2}|.)", _unescape, text[1:-1].encode()).decode()
    except UnicodeError:
        raise Fault("a string is not UTF-8 text") from None


def token(text: str) -> str:
    return text if _BARE_TOKEN.fullmatch(text) else f'"{text.translate(_TOKEN_ESCAPES)}"'


def split_outside_brackets(text: str, separator: str, strings: str = STRING) -> list[str]:
    """Splits at each separator that is outside strings and brackets."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(rf"{strings}|[(\[{{}}\])]|{re.escape(separator)}", text):
        found = match[0]
        depth += (found in ("(", "[", "{")) - (found in (")", "]", "}"))
        if found == separator and depth <= 0:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]
