"""The CPU time and memory of a whole process, with its children."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cowsim.errors import CowsimError

TIME_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float  # of the largest process
    output: str


@dataclass(frozen=True)
class Sample:
    """One run of a contestant. `loop_seconds` is the part spent simulating, where it is known."""

    usage: Usage
    messages: float
    visits_per_message: float = 0
    loop_seconds: float = 0


def measure(
    command: Sequence[str | Path], statuses: Collection[int] = (0,), variables: Mapping[str, str] = {}
) -> Usage:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors, env={**os.environ, **variables})
        limit = threading.Timer(TIME_LIMIT_SECONDS, process.kill)
        limit.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            limit.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            raise CowsimError(f"{command[0]} ended with status {process.returncode}\n{errors.read()}".strip())
        return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output.read())
