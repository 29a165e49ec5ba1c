"""What the driver needs of a kernel: runs to prepare, and tasks to simulate."""

import json
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from cowsim.campaign.digests import file_digest
from cowsim.campaign.records import Job
from cowsim.errors import CowsimError
from cowsim.ini.reading import load_ini
from cowsim.ini.runs import Run
from cowsim.manifest import Manifest
from cowsim.outputs import refuse_overwriting
from cowsim.resultfile import split

SCALARS = "scalars.sca"
VECTORS = "vectors.vec"
EVENT_LOG = "events.elog"
CONSOLE_LOG = "console.out"
SNAPSHOTS = "snapshots.sna"
LOGS = (EVENT_LOG, CONSOLE_LOG, SNAPSHOTS)  # what OMNeT++ may write besides
PROGRESS = "progress"  # a line that the embedded kernel rewrites while it runs
_OUTCOME = "outcome.json"


@dataclass
class Outcome:
    """How a simulation that left results went."""

    setup_seconds: float = 0.0
    simulate_seconds: float = 0.0
    deadlock: str = ""
    warnings: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)  # a scratch file, and where it belongs

    @classmethod
    def read(cls, bundle: zipfile.ZipFile) -> Self:
        return cls(**json.loads(bundle.read(_OUTCOME)))


@dataclass(frozen=True)
class Mirror:
    """Where a task finds its files: below a root on a remote worker, or else in their own places."""

    root: str = ""

    def place(self, path: Path) -> Path:
        return Path(self.root + str(path))

    def hide(self, text: str) -> str:
        return text.replace(self.root, "") if self.root else text


@dataclass(frozen=True)
class Task(ABC):
    """One simulation. Tasks with equal keys give equal results."""

    key: str
    kernel: str  # its name and the start of its digest, for the result files
    inputs: Mapping[Path, str]  # digests of the files that it reads, which a remote worker is sent
    installed: Mapping[Path, str]  # digests of those that a remote worker must have

    @abstractmethod
    def launch(self, scratch: Path, mirror: Mirror) -> Outcome:
        """Leaves SCALARS, perhaps VECTORS and LOGS, and the outcome's outputs in the scratch folder."""

    def shipped_files(self) -> Iterable[Path]:
        return self.inputs

    def simulate(self, scratch: Path, mirror: Mirror) -> Path:
        """Gives all results as one zip file, which can be stored or sent whole."""
        outcome = self.launch(scratch, mirror)
        changed = [path for path, digest in self.inputs.items() if file_digest(mirror.place(path)) != digest]
        changed += [path for path, digest in self.installed.items() if file_digest(path) != digest]
        if changed:
            raise CowsimError(f"{changed[0]} changed during the run; repeat the command")
        path = scratch / "bundle.zip"
        with zipfile.ZipFile(
            path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as bundle:
            bundle.writestr(_OUTCOME, json.dumps(asdict(outcome)))
            for name in (SCALARS, VECTORS, *LOGS, *outcome.outputs):
                if (scratch / name).is_file():
                    bundle.write(scratch / name, name)
        return path


@dataclass(frozen=True)
class Prepared:
    task: Task
    header: tuple[str, ...] | None  # the run's own header lines; None keeps those that the kernel wrote
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class PlannedRun(ABC):
    job: Job
    run: Run
    ned_path: Sequence[Path]

    @property
    def label(self) -> str:
        variables = f" ({self.run.measurement})" if self.run.itervars else ""
        return f"{self.run.config} run {self.run.number}{variables}"

    def protect_inputs(self, manifest: Manifest) -> None:
        inputs = [*manifest.input_files, *(path for path, _ in load_ini(self.run.ini).stamps)]
        records = map(split, re.findall(r"\n(par \S+ output .*)", manifest.text))
        outputs = {Path(path): f"{origin}: {name}" for _, name, _, path, origin in records if path}
        refuse_overwriting(inputs, [(setting, path) for path, setting in outputs.items()])

    @abstractmethod
    def prepare(self) -> Prepared: ...
