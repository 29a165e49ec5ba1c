"""The failures that a user is told about, each with its exit status."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# No other input would have prevented these.
_MACHINE_FAULTS = (
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EFBIG,
    errno.EIO,
    errno.ENOMEM,
    errno.EMFILE,
    errno.ENFILE,
)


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


def system_error(error: OSError, action: str = "", file: Path | None = None) -> CowsimError:
    """A path that cannot be used is bad input. A full or failing disk is not."""
    told = InputError(f"{action}{error.strerror or error}", file or error.filename)
    return CowsimError(str(told)) if error.errno in _MACHINE_FAULTS else told


@contextmanager
def optional_extra(name: str) -> Iterator[None]:
    """Around work that the results can do without: its failure is a warning."""
    try:
        yield
    except Exception as error:
        cause = error if isinstance(error, CowsimError) else f"{type(error).__name__}: {error}"
        logging.getLogger("cowsim").warning("%s is left out: %s", name, cause)
