"""Reading a workload's text a little at a time, gzipped or not."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from cowsim.errors import InputError
from cowsim.workloads.limits import LONGEST_LINE

_GZIP_MARK = b"\x1f\x8b"


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """UTF-8, or UTF-16 with a byte order mark. Other bytes come out as U+FFFD, which no format accepts."""
    if not path.is_file():
        raise InputError("a workload must be a regular file" if path.exists() else "no such file", path)
    try:
        with path.open("rb") as file:
            raw = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
            utf16 = raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            yield io.TextIOWrapper(cast(IO[bytes], raw), "utf-16" if utf16 else "utf-8-sig", "replace")
    except EOFError:
        raise InputError("the gzip file is cut off", path, _lines_before_damage(path)) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error})", path, _lines_before_damage(path)) from None


def _lines_before_damage(path: Path) -> int:
    lines = 1
    with gzip.open(path) as stream:
        try:
            while data := stream.read1():
                lines += data.count(b"\n")
        except (EOFError, gzip.BadGzipFile, zlib.error):
            pass
    return lines


def numbered_words(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that has any, without `#` comments."""
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise InputError(
                    f"this line is longer than the limit of {LONGEST_LINE:,} letters", path, number
                )
            if words := line.partition("#")[0].split():
                yield number, words
