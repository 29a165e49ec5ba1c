"""Child processes that never outlive the campaign, however it ends."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any, TypeVar

from cowsim.errors import CowsimError

T = TypeVar("T")

# Ends its own process group once its input closes, as that does however this process ends.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL -- -$$")

# A child that is forked while another thread writes a program holds that file open, and so unfit to run.
FORKING = threading.Lock()


def run_program(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    with FORKING:
        guard = subprocess.Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
    with guard:
        with FORKING:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
                encoding="utf-8",
                errors="replace",
                process_group=guard.pid,
            )
        with process:
            try:
                stdout, stderr = process.communicate()
            finally:
                process.kill()
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def ending(status: int) -> str:
    return (
        f"was ended by a signal: {signal.strsignal(-status)}" if status < 0 else f"ended with status {status}"
    )


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _follow_parent(lifeline: int, parents_end: int) -> None:
    """In a worker: leaves Ctrl-C to the parent, and exits once the parent's end of the pipe closes."""

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    os.close(parents_end)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


class LocalPool:
    """Worker processes, which are replaced if one is lost. A pool of one works in this process."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._pipe = os.pipe()
        self._executor = self._start() if size > 1 else None

    def _start(self) -> Executor:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # Forked workers start at once, and need no `__main__` guard in a user's script.
        context = multiprocessing.get_context("fork")
        executor = ProcessPoolExecutor(self.size, context, _follow_parent, self._pipe)
        executor.submit(int)  # forks now, before a progress bar or a Dask client starts threads
        return executor

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._executor is None:
            future: Future[T] = Future()
            try:
                future.set_result(function(*arguments))
            except Exception as error:
                future.set_exception(error)
            return future
        try:
            return self._executor.submit(function, *arguments)
        except BrokenExecutor:
            self._executor.shutdown()
            self._executor = self._start()
            return self._executor.submit(function, *arguments)

    def close(self) -> None:
        os.write(self._pipe[1], bytes(self.size))  # a byte for each worker, busy or not
        for end in self._pipe:
            os.close(end)
        if self._executor is not None:
            self._executor.shutdown()


_inherited: dict[int, Callable[[int], Any]] = {}


def _call_inherited(key: int, index: int) -> Any:
    return _inherited[key](index)


def forked_map(function: Callable[[Any], T], items: Sequence[Any], workers: int | None = None) -> list[T]:
    """`map` on all cores, or on `workers`. Workers inherit function and items; only results are pickled."""
    key = threading.get_ident()
    _inherited[key] = lambda index: function(items[index])
    try:
        with closing(LocalPool(max(1, min(workers or available_cores(), len(items))))) as pool:
            futures = [pool.submit(_call_inherited, key, index) for index in range(len(items))]
            return [future.result() for future in futures]
    except BrokenExecutor:
        raise CowsimError("a worker process was lost; repeat the command") from None
    finally:
        del _inherited[key]
