"""The failures that a user is told about, each with its exit status."""

from pathlib import Path


class CowsimError(Exception):
    """A failure that is reported in a line or two, without a traceback."""

    exit_status = 1


class InputError(CowsimError):
    """A fault in a file or option."""

    exit_status = 2

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"


class DeadlockError(CowsimError):
    """The simulated network deadlocked."""

    exit_status = 3
