"""Runs on the embedded kernel: resolve into a manifest, then start the executable on it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cowsim.campaign.digests import cache_key, file_digests
from cowsim.campaign.processes import ending, run_program
from cowsim.campaign.records import Job
from cowsim.campaign.tasks import PROGRESS, SCALARS, VECTORS, Mirror, Outcome, PlannedRun, Prepared, Task
from cowsim.errors import CowsimError, DeadlockError, InputError
from cowsim.ini.runs import Run, list_runs
from cowsim.manifest import Manifest, resolve
from cowsim.paths import kernel_executable
from cowsim.resultfile import quote, split

if TYPE_CHECKING:
    from cowsim.manifest.series import Series

# With a literal start, unlike ^, these pass quickly over the millions of lines of a large network.
_HEADER = re.compile(r"\nheader (.*)")
_FILE_PARAMETER = re.compile(r"\n(par \S+ (?:input|output) .*)")
_TIMING = re.compile(r"^timing setup=(\S+) simulate=(\S+)$", re.MULTILINE)
_PLACED = re.compile(r"(?:([^\n]+?):(\d+): )?(.*)", re.DOTALL)
# A large network's state is spread over more small pages than a processor can keep track of.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


def _input_error(message: str) -> InputError:
    match = _PLACED.fullmatch(message)
    assert match
    return InputError(match[3], match[1], int(match[2]) if match[2] else None)


@dataclass(frozen=True)
class EmbeddedTask(Task):
    executable: Path
    manifest: str

    def launch(self, scratch: Path, mirror: Mirror) -> Outcome:
        output_names: dict[str, str] = {}

        def redirect(line: re.Match[str]) -> str:
            record, name, kind, path, origin = split(line[1])
            if kind == "output" and path:
                path = str(scratch / output_names.setdefault(path, f"output{len(output_names)}"))
            elif Path(path) in self.inputs:
                path = str(mirror.place(Path(path)))
            return "\n" + " ".join(map(quote, (record, name, kind, path, origin)))

        (scratch / "manifest").write_text(_FILE_PARAMETER.sub(redirect, self.manifest), encoding="utf-8")
        (scratch / PROGRESS).write_text("making the modules")
        arguments = ("run", "manifest", "--scalars", SCALARS, "--vectors", VECTORS)
        environment = {**_HUGE_PAGES, **os.environ, "COWSIM_PROGRESS_FILE": PROGRESS}
        done = run_program([mirror.place(self.executable), *arguments], scratch, environment)
        message = mirror.hide(done.stderr).strip()
        if done.returncode == InputError.exit_status:
            raise _input_error(message)
        deadlocked = done.returncode == DeadlockError.exit_status
        if done.returncode != 0 and not deadlocked:
            raise CowsimError(f"the kernel {ending(done.returncode)}\n{message}".strip())
        timing = _TIMING.search(done.stdout)
        return Outcome(
            setup_seconds=float(timing[1]) if timing else 0.0,
            simulate_seconds=float(timing[2]) if timing else 0.0,
            deadlock=message if deadlocked else "",
            warnings=[] if deadlocked else message.splitlines(),
            outputs={name: path for path, name in output_names.items()},
        )


@lru_cache(maxsize=2)
def _series(_name: bytes) -> "Series":
    """Each worker keeps its own."""
    from cowsim.manifest.series import Series

    return Series()


class EmbeddedRun(PlannedRun):
    def resolve(self) -> Manifest:
        return resolve(self.run, self.ned_path)

    def prepare(self) -> Prepared:
        manifest = self.resolve()
        self.protect_inputs(manifest)
        executable = kernel_executable().absolute()
        inputs = file_digests([executable, *manifest.input_files])
        task = EmbeddedTask(
            key=cache_key(manifest.model_text, inputs),
            kernel=f"embedded-{inputs[executable][:12]}",
            inputs=inputs,
            installed={},
            executable=executable,
            manifest=manifest.text,
        )
        return Prepared(task, tuple(_HEADER.findall(manifest.text)), manifest.warnings)


class _SweptRun(EmbeddedRun):
    """One of several runs that were planned together, and have one name for their series."""

    def __init__(self, job: Job, run: Run, ned_path: Sequence[Path], series: bytes) -> None:
        super().__init__(job, run, ned_path)
        self._series = series

    def resolve(self) -> Manifest:
        return _series(self._series).resolve(self.run, self.ned_path)


def plan(job: Job, libraries: Sequence[Path], ned_path: Sequence[Path]) -> list[PlannedRun]:
    if libraries:
        raise InputError("the embedded kernel loads no libraries; use --kernel omnetpp", libraries[0])
    kernel_executable()
    runs = list_runs(job.ini, job.config, job.run_filter, job.overrides)
    if len(runs) > 1:
        series = os.urandom(16)
        return [_SweptRun(job, run, ned_path, series) for run in runs]
    return [EmbeddedRun(job, run, ned_path) for run in runs]
