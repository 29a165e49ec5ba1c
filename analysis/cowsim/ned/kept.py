"""Keeps what was read from our own files in the user's cache, from one command to the next."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from cowsim import paths
from cowsim.files import replacing
from cowsim.ned.stamps import cache_folder, stamp

T = TypeVar("T")

_HERE = Path(__file__).parent
_OUR_FOLDERS = (f"{paths.NED}/", f"{_HERE}/")


def is_ours(file: Path | str | None) -> bool:
    return str(file).startswith(_OUR_FOLDERS)


@cache
def _reader_version() -> bytes:
    return pickle.dumps(sorted(stamp(file) for file in _HERE.iterdir() if file.suffix))


def kept(source: Path, state: object, read: Callable[[], T]) -> T:
    """What `read` gives. It is called only if the state of `source`, a file or folder, has changed."""
    name, origin = f"{source.stem}-{zlib.crc32(bytes(source)):08x}", (_reader_version(), str(source), state)
    # Whatever is wrong with a kept file, reading puts it right.
    with suppress(Exception), (cache_folder() / name).open("rb") as earlier:
        if pickle.load(earlier) == origin:
            found: T = pickle.load(earlier)
            return found
    found = read()
    with suppress(OSError, RuntimeError), replacing(cache_folder() / name) as fresh:
        fresh.write_bytes(pickle.dumps(origin) + pickle.dumps(found))
    return found
