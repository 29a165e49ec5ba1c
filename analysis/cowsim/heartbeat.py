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
_last_shown = [0.0]  # when progress was last shown
_command_starts: list[float] = []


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
    _last_shown[0] = time.monotonic()


def clock_start() -> float:
    """Where progress lines count from, so that all of one command's agree: its start, or outside one, now."""
    return _command_starts[0] if _command_starts else time.monotonic()


def _beat(ended: threading.Event) -> None:
    start, pause = clock_start(), SILENT_SECONDS
    _last_shown[0] = start
    while not ended.wait(_last_shown[0] + pause - time.monotonic()):
        if time.monotonic() < _last_shown[0] + pause:
            continue
        elapsed = time.monotonic() - start
        activity = "; ".join(filter(None, (describe() for describe in _activities[:])))
        print(f"{activity or 'working'} after {elapsed:.0f} s", file=sys.stderr)
        skip_a_beat()
        pause = min(max(SILENT_SECONDS, elapsed / 5), MOST_SILENT_SECONDS)


@contextmanager
def heartbeat() -> Iterator[None]:
    ended = threading.Event()
    _command_starts.append(time.monotonic())
    thread = threading.Thread(target=_beat, args=(ended,), daemon=True)
    if not os.environ.get("COWSIM_NO_HEARTBEAT"):
        thread.start()
    try:
        yield
    finally:
        ended.set()
        if thread.is_alive():
            thread.join()
        _command_starts.pop()
