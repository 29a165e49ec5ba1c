"""Places in users' files, and the faults found there."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cowsim.errors import InputError


class UnsupportedError(InputError):
    """Input that OMNeT++ may run, but the embedded kernel does not."""


class Fault(Exception):
    """A cause that does not know its place yet."""


class Lacking(Fault):
    """Names a feature outside the subset."""


class Place(NamedTuple):
    """A line of a file, or without a file the command line."""

    file: Path | None = None
    line: int | None = None

    def __str__(self) -> str:
        return "command line" if self.file is None else f"{self.file}:{self.line}"

    @property
    def folder(self) -> Path:
        """Where a relative path that is written here starts."""
        return Path.cwd() if self.file is None else self.file.parent

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.file or str(self), self.line)

    def unsupported(self, feature: str) -> UnsupportedError:
        cause = f"the embedded kernel does not support {feature}; use --kernel omnetpp"
        return UnsupportedError(cause, self.file or str(self), self.line)

    def blame(self, fault: Fault, subject: str = "") -> InputError:
        if isinstance(fault, Lacking):
            return self.unsupported(str(fault))
        return self.error(f"{subject}: {fault}" if subject else str(fault))


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the most similar known name, if there is any."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    matches = get_close_matches(name.lower()[:200], by_lower_case, n=1, cutoff=0)
    return f"; the nearest is '{by_lower_case[matches[0]]}'" if matches else ""
