"""What a campaign is asked to do, and what it reports."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cowsim.errors import CowsimError, DeadlockError, InputError

if TYPE_CHECKING:
    from cowsim.results import Results

_FAILURES_SHOWN = 10


@dataclass(frozen=True)
class Job:
    """The runs of one configuration. Overrides are ini lines that come before the file's own."""

    ini: Path
    config: str = "General"
    run_filter: str = ""
    overrides: Sequence[str] = ()


@dataclass(frozen=True)
class Failure:
    job: Job
    number: int
    label: str  # configuration, run number and iteration variables
    error: CowsimError

    def __str__(self) -> str:
        return f"{self.label}: {self.error}"


@dataclass
class Timing:
    """CPU seconds, summed over the workers. Results that were reused add only their resolving.

    Under OMNeT++, `simulating` is by the clock and includes the setup.
    """

    resolving: float = 0.0
    routing: float = 0.0  # the kernel's setup, most of which is routing
    simulating: float = 0.0
    parsing: float = 0.0
    elapsed: float = 0.0  # by the clock, without parsing

    def __str__(self) -> str:
        parts = ("simulating", "routing", "resolving", "parsing")
        return ", ".join(f"{part} {getattr(self, part):.1f} s" for part in parts if getattr(self, part))


@dataclass
class Campaign:
    files: list[Path] = field(default_factory=list)  # the .sca file of each finished run, in run order
    failures: list[Failure] = field(default_factory=list)  # runs without results
    deadlocks: list[Failure] = field(default_factory=list)  # runs whose results end in a deadlock
    outdated: list[Path] = field(default_factory=list)  # what earlier settings left of these configurations
    warnings: list[str] = field(default_factory=list)
    simulated: int = 0
    reused: int = 0  # finished runs that an earlier campaign, or an equal run of this one, had simulated
    timing: Timing = field(default_factory=Timing)

    def load(self, vectors: bool = True) -> "Results":
        from cowsim.results import load

        start = time.thread_time()
        results = load(self.files, vectors)
        self.timing.parsing += time.thread_time() - start
        return results

    def check_any_run(self, job: Job) -> None:
        if not (self.files or self.failures):
            cause = (
                f"the filter {job.run_filter!r} matches no run of" if job.run_filter else "there is no run in"
            )
            raise InputError(f"{cause} {job.config}", job.ini)

    def check(self) -> None:
        """Raises the failures, or else the deadlocks, as one error. Equal causes are told once."""
        faults = self.failures or self.deadlocks
        if not faults:
            return
        by_cause: dict[str, list[Failure]] = {}
        for fault in faults:
            by_cause.setdefault(str(fault.error), []).append(fault)
        total = len(self.files) + len(self.failures)
        lines = [f"{len(faults)} of {total} runs {'failed' if self.failures else 'deadlocked'}"]
        for cause, (first, *others) in list(by_cause.items())[:_FAILURES_SHOWN]:
            lines.append(f"  {first.label}{f' and {len(others)} more' if others else ''}: {cause}")
        if len(by_cause) > _FAILURES_SHOWN:
            lines.append(f"  and {len(by_cause) - _FAILURES_SHOWN} other causes")
        bad_input = all(isinstance(fault.error, InputError) for fault in faults)
        kind = InputError if bad_input else CowsimError if self.failures else DeadlockError
        raise kind("\n".join(lines))
