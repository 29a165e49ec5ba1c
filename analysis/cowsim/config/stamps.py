"""Tells whether what was read from a file still holds."""

import os
from pathlib import Path

Stamp = tuple[int, ...]


def stamp(path: Path | str) -> Stamp:
    """Changes when the file does. Empty if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each NED file of each run is measurably slower
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
