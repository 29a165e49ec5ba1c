"""The CPU time and memory of a whole process, with its children."""

import os
import signal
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
    command: Sequence[str | Path],
    statuses: Collection[int] = (0,),
    variables: Mapping[str, str] = {},
    limit: float = TIME_LIMIT_SECONDS,
    until: str = "",
) -> Usage:
    """With `until`, the process is ended once it has printed that."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        stdout = subprocess.PIPE if until else output
        environment = {**os.environ, **variables}
        with subprocess.Popen(command, stdout=stdout, stderr=errors, env=environment, text=True) as process:
            timer = threading.Timer(limit, process.kill)
            timer.start()
            try:
                for line in process.stdout or ():
                    output.write(line)
                    if until in line:
                        os.kill(process.pid, signal.SIGKILL)
                        statuses = (*statuses, -signal.SIGKILL)
                        break
                _, status, usage = os.wait4(process.pid, 0)
            finally:
                timer.cancel()
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            raise CowsimError(f"{command[0]} ended with status {process.returncode}\n{errors.read()}".strip())
        return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output.read())
