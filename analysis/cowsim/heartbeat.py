"""A line on stderr whenever a command has been silent for a while, with what it is doing."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SILENT_SECONDS = 4.0
MOST_SILENT_SECONDS = 60.0

_activities: list[Callable[[], str]] = []
_other_progress = threading.Event()


@contextmanager
def doing(describe: Callable[[], str]) -> Iterator[None]:
    """Adds to the heartbeat's lines. `describe` is called from another thread."""
    _activities.append(describe)
    try:
        yield
    finally:
        _activities.remove(describe)


def skip_a_beat() -> None:
    """For those who have just shown progress of their own."""
    _other_progress.set()


def _beat(ended: threading.Event) -> None:
    start, pause = time.monotonic(), SILENT_SECONDS
    _other_progress.clear()
    while not ended.wait(pause):
        elapsed = time.monotonic() - start
        if not _other_progress.is_set():
            activity = "; ".join(filter(None, (describe() for describe in _activities[:])))
            print(f"{activity or 'working'} after {elapsed:.0f} s", file=sys.stderr)
        _other_progress.clear()
        pause = min(max(SILENT_SECONDS, elapsed / 5), MOST_SILENT_SECONDS)


@contextmanager
def heartbeat() -> Iterator[None]:
    ended = threading.Event()
    thread = threading.Thread(target=_beat, args=(ended,), daemon=True)
    if not os.environ.get("COWSIM_NO_HEARTBEAT"):
        thread.start()
    try:
        yield
    finally:
        ended.set()
        if thread.is_alive():
            thread.join()
