"""Simulating on Dask workers that share no disk with this machine."""

import logging
import sys
import tempfile
import warnings
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import Path

from distributed import Client

from cowsim.campaign.digests import ABSENT, file_digest
from cowsim.campaign.processes import FORKING
from cowsim.campaign.tasks import Mirror, Task
from cowsim.errors import CowsimError, InputError
from cowsim.heartbeat import doing

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
_QUEUED_AHEAD = 16  # keeps workers busy, and shows an adaptive cluster that there is work


def _simulate_shipped(task: Task, files: Mapping[Path, bytes]) -> bytes:
    """On a worker: lays the files out below a temporary root, as they are on the client."""
    for path, digest in task.installed.items():
        if file_digest(path) != digest:
            raise CowsimError(f"a worker needs the same {path} as this machine, and has another or none")
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        scratch = Path(folder).resolve()
        mirror = Mirror(str(scratch / "root"))
        for path, content in files.items():
            copy = mirror.place(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with FORKING:
                copy.write_bytes(content)
            copy.chmod(0o700)  # one of them is the embedded kernel
        return task.simulate(scratch, mirror).read_bytes()


class RemotePool:
    """The scheduler itself moves a lost worker's tasks to the others."""

    def __init__(self, address: str, quiet: bool = False) -> None:
        # The client logs tracebacks of the faults that it also raises.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            with doing(lambda: f"connecting to {address}"):
                self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"--scheduler: no Dask scheduler answers at {address} ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        self.size = 0
        if self.count_threads() == 0 and not quiet:
            print(f"cowsim: waiting for workers to join {address}", file=sys.stderr)

    def count_threads(self) -> int:
        """Also notices that the scheduler is lost, which ends the campaign."""
        if self._client.status == "running":
            with suppress(OSError):
                threads: int = sum(self._client.nthreads().values())
                self.size = threads + _QUEUED_AHEAD
                return threads
        raise CowsimError("the Dask scheduler is lost; repeat the command to run what is missing")

    def submit(self, task: Task) -> Future[bytes]:
        files = {path: path.read_bytes() for path in task.shipped_files() if file_digest(path) != ABSENT}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future: Future[bytes] = self._executor.submit(_simulate_shipped, task, files)
        return future

    def close(self) -> None:
        # After Ctrl-C, results on their way would each log a traceback as the connection closes.
        logging.getLogger("tornado.application").setLevel(logging.CRITICAL)
        with suppress(OSError):
            self._client.close(_CLOSE_SECONDS)


def threads_of(address: str) -> int:
    """The runs that a scheduler's workers can make at once, just now."""
    with closing(RemotePool(address, quiet=True)) as pool:
        return pool.count_threads()
