"""Reading users' text files, and writing files whole or not at all."""

import codecs
import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cowsim.errors import InputError

LARGEST_INPUT = 256 * 2**20


def read_text(path: Path, limit: int = LARGEST_INPUT) -> str:
    """The text of a UTF-8 file, or a UTF-16 one with a byte order mark, with "\\n" line ends."""
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", path) from None
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit / 2**20:g} MiB", path)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", path, line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which replaces `path` if the block succeeds.

    A link stays a link, and a pipe or a device is written directly.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), error.filename) from None
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{uuid.uuid4().hex[:16]}.partial"
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        if error.filename in (partial, str(partial)) or (error.filename is None and error.errno):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # where it could not be made, it cannot be removed either
            partial.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")
