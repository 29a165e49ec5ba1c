"""Parses NED files and single expressions.

Loading the grammar takes longer than all the rest of a short run. So our own NED files are kept
parsed, and plain literals, which is all that most ini files hold, are read without it.
"""

import pickle
import re
import zlib
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from cowsim import paths
from cowsim.files import replacing
from cowsim.ned.expressions import Expression
from cowsim.ned.faults import Place
from cowsim.ned.quoting import STRING, unquote
from cowsim.ned.stamps import Stamp, cache_folder, stamp
from cowsim.ned.syntax import NedFile
from cowsim.ned.values import Value, read_number, with_unit

_HERE = Path(__file__).parent
_QUANTITY = re.compile(r"(?!0[xX])([0-9]++(?:\.[0-9]+)?+(?:[eE][-+]?[0-9]+)?+) ?([A-Za-z]*)")


@cache
def _reader_version() -> list[Stamp]:
    return sorted(stamp(file) for file in _HERE.iterdir() if file.suffix)


def _parse_file(text: str, path: Path) -> NedFile:
    from cowsim.ned import grammar

    return grammar.parse_file(text, path)


def parse_ned(text: str, path: Path) -> NedFile:
    if not (path.is_relative_to(paths.NED) or path.parent == _HERE):
        return _parse_file(text, path)
    name, origin = f"{path.stem}-{zlib.crc32(bytes(path)):08x}", (_reader_version(), str(path), text)
    # Whatever is wrong with a kept file, parsing puts it right.
    with suppress(Exception), (cache_folder() / name).open("rb") as kept:
        if pickle.load(kept) == origin:
            parsed: NedFile = pickle.load(kept)
            return parsed
    parsed = _parse_file(text, path)
    with suppress(OSError, RuntimeError), replacing(cache_folder() / name) as fresh:
        fresh.write_bytes(pickle.dumps(origin) + pickle.dumps(parsed))
    return parsed


def _literal(text: str) -> Value | None:
    if number := _QUANTITY.fullmatch(text):
        return with_unit(read_number(number[1]), number[2])
    return unquote(text) if re.fullmatch(STRING, text) else {"true": True, "false": False}.get(text)


@lru_cache(maxsize=2**12)
def parse_expression(text: str, place: Place) -> Expression:
    """Raises a `Fault`."""
    if (value := _literal(text)) is not None:
        return Expression(("constant", value), place)
    from cowsim.ned import grammar

    return Expression(grammar.parse_tree(text), place)
