"""One command at a time in a folder of results."""

import fcntl
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cowsim.errors import InputError

CACHE = ".cache"

_log = logging.getLogger("cowsim")
_held: set[tuple[Path, int]] = set()  # each folder with the thread that holds it


def _acquire(lock: IO[str], out: Path) -> bool:
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _log.warning("another command is using %s; waiting for it to end", out)
            fcntl.flock(lock, fcntl.LOCK_EX)
    except OSError as error:  # some network file systems have no locks
        _log.warning("%s cannot be locked (%s); use it for one command at a time", out, error.strerror)
        return False
    return True


@contextmanager
def holding(out: Path) -> Iterator[bool]:
    """Keeps other commands out of the folder, and gives False where it cannot. Blocks may nest.

    A command holds its folder from before it writes its ini files until it has read its results.
    """
    if out.exists() and not out.is_dir():
        raise InputError("results need a folder, and this is a file", out)
    holder = (out.resolve(), threading.get_ident())
    if holder in _held:
        yield True
        return
    (out / CACHE).mkdir(parents=True, exist_ok=True)
    with (out / CACHE / "lock").open("a+") as lock:
        if not _acquire(lock, out):
            yield False
            return
        _held.add(holder)
        try:
            yield True
        finally:
            _held.remove(holder)
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough: a forked worker may have the file too
