"""The progress bar, on stderr."""

import time

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    """A log file gets a line now and then in place of the bar."""

    def __init__(self, total: int) -> None:
        self._console = Console(stderr=True)
        columns = ("runs", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
        self._bar = Progress(*columns, console=self._console, redirect_stdout=False, refresh_per_second=2)
        self._task = self._bar.add_task("", total=total)
        self._last_line = time.monotonic()
        self._bar.start()

    def advance(self) -> None:
        self._bar.advance(self._task)
        if not self._console.is_terminal and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._console.print(self._bar.get_renderable())

    def close(self) -> None:
        self._bar.stop()
