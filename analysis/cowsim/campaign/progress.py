"""Progress, on stderr: a bar on a terminal, and in a log file a line now and then."""

import sys
import time

from cowsim.heartbeat import clock_start, skip_a_beat

_SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    def __init__(self, total: int) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            "runs",
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            redirect_stdout=False,
            refresh_per_second=2,
        )
        self._task = self._bar.add_task("", total=total)
        self._bar.start()

    def advance(self) -> None:
        self._bar.advance(self._task)
        skip_a_beat()

    def close(self) -> None:
        self._bar.stop()


class ProgressLines:
    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._start = clock_start()
        self._last_line = time.monotonic()

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES and self._done < self._total:
            self._print()

    def close(self) -> None:
        self._print()

    def _print(self) -> None:
        self._last_line = time.monotonic()
        skip_a_beat()
        print(f"runs {self._done}/{self._total} after {self._last_line - self._start:.0f} s", file=sys.stderr)


def start_progress(total: int) -> ProgressBar | ProgressLines:
    return ProgressBar(total) if sys.stderr.isatty() else ProgressLines(total)
