"""A campaign's folder: result files by run, and below `.cache` the results of each simulation by key."""

import glob
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from cowsim import __version__, paths
from cowsim.campaign.digests import text_digest
from cowsim.campaign.locking import CACHE, holding
from cowsim.campaign.tasks import LOGS, PROGRESS, SCALARS, VECTORS, Mirror, Outcome, PlannedRun, Task
from cowsim.errors import CowsimError, system_error
from cowsim.files import replacing
from cowsim.ini.runs import Run
from cowsim.resultfile import OUTDATED, quote, split

_HEADER_KINDS = (b"version ", b"run ", b"attr ", b"itervar ", b"config ")
_VOLATILE = ("attr datetime", "attr processid ")
_STAMPS = ("attr cowsimKernel ", "attr cowsimVersion ")
_OWN_FILES = ("output-scalar", "output-vector", "eventlog", "snapshot")
_DROPPED = ("run ", *_STAMPS, *(f"config {kind}-file " for kind in _OWN_FILES))
_LONGEST_NAME = 200


@cache
def version() -> str:
    """The release, and in a checkout the commit."""
    if (paths.ROOT / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "--no-optional-locks", "-C", str(paths.ROOT), "rev-parse", "--short=12", "HEAD"]
            commit = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
            return f"{__version__}+{commit}"
    return __version__


def result_names(runs: Sequence[PlannedRun]) -> list[Path]:
    """A .sca file for each run, named as OMNeT++ would. Several ini files get a folder each."""
    folders = {ini: ini.resolve().parent.name.lstrip(".") for ini in {planned.run.ini for planned in runs}}
    names = []
    uses: Counter[str] = Counter()
    for planned in runs:
        stem = planned.run.file_stem
        if len(stem.encode()) > _LONGEST_NAME:
            stem = f"{stem.encode()[:_LONGEST_NAME].decode(errors='ignore')}-{text_digest(stem)[:12]}"
        name = str(Path(folders[planned.run.ini] if len(folders) > 1 else "", stem))
        uses[name.lower()] += 1
        names.append(Path(f"{name}.sca" if uses[name.lower()] == 1 else f"{name}-{uses[name.lower()]}.sca"))
    return names


def _read_header(stream: IO[bytes]) -> tuple[list[str], bytes]:
    """The header's lines after the version, and the line that follows them."""
    lines = []
    while (line := stream.readline()).startswith(_HEADER_KINDS):
        lines.append(line.decode(errors="surrogateescape").rstrip("\n"))
    return lines[1:], line


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out.absolute()
        self._cache = self.out / CACHE
        self._scratch = self._cache / "scratch"

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Waits until no other command uses the folder, and clears what killed ones left."""
        with holding(self.out) as is_alone:
            if is_alone:
                shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir(exist_ok=True)
            yield

    @contextmanager
    def _scratch_folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def _bundle(self, key: str) -> Path:
        return self._cache / f"{key}.zip"

    def holds(self, key: str) -> bool:
        try:
            with zipfile.ZipFile(self._bundle(key)) as bundle:
                return bundle.testzip() is None
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error):
            return False

    def simulate(self, task: Task) -> None:
        with self._scratch_folder() as scratch:
            task.simulate(scratch, Mirror()).replace(self._bundle(task.key))

    def progress(self) -> str:
        """What the first of the kernels that run on this machine last said."""
        with suppress(OSError):
            for file in sorted(self._scratch.glob(f"*/{PROGRESS}")):
                return file.read_text().strip()
        return ""

    def keep(self, key: str, bundle: bytes) -> None:
        with self._scratch_folder() as scratch:
            (scratch / "bundle").write_bytes(bundle)
            (scratch / "bundle").replace(self._bundle(key))

    def earlier_files(self, runs: Sequence[PlannedRun], names: Sequence[Path]) -> dict[Path, list[str]]:
        """The header of each file that a campaign has left of these runs' configurations."""
        found = {}
        places = {(name.parent, each.run.config) for each, name in zip(runs, names, strict=True)}
        for folder, config in places:
            for file in (self.out / folder).glob(f"{glob.escape(config)}-*.sca"):
                with suppress(OSError), file.open("rb") as stream:
                    header = _read_header(stream)[0]
                    is_ours = any(line.startswith(_STAMPS) for line in header)
                    if is_ours and f"attr configname {quote(config)}" in header:
                        found[file.relative_to(self.out)] = header
        return found

    def mark_outdated(self, name: Path, header: Sequence[str]) -> None:
        """The file is the user's, so it stays. The mark bears its run id, and so misses any successor."""
        mark = self._mark(name, header[0])
        mark.parent.mkdir(exist_ok=True)
        mark.touch()

    def _mark(self, name: Path, run_line: str) -> Path:
        return self.out / name.parent / OUTDATED / Path(split(run_line)[-1]).name

    def publish(self, run: Run, name: Path, task: Task, header: Sequence[str] | None) -> Outcome:
        """Writes a run's files from the stored results, under the run's own header."""
        files = {VECTORS: (self.out / name).with_suffix(".vec"), SCALARS: self.out / name}
        with zipfile.ZipFile(self._bundle(task.key)) as bundle, self._scratch_folder() as scratch:
            outcome = Outcome.read(bundle)
            members = set(bundle.namelist())
            lines = _stamped(header or _read_header(bundle.open(SCALARS))[0], run, name, task)
            heading = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
            stale = [
                member
                for member, file in files.items()
                if member in members and not _is_current(file, bundle.open(member), run_line=lines[1])
            ]
            for member in stale:
                with bundle.open(member) as source, (scratch / member).open("wb") as copy:
                    copy.write(heading + _read_header(source)[1])
                    shutil.copyfileobj(source, copy)
            for member in members & outcome.outputs.keys():
                _deliver(bundle.open(member), Path(outcome.outputs[member]))
            files[SCALARS].parent.mkdir(exist_ok=True)
            if VECTORS not in members:
                files[VECTORS].unlink(missing_ok=True)
            for member in LOGS:
                log = (self.out / name).with_suffix(Path(member).suffix)
                if member in members:
                    _deliver(bundle.open(member), log)
                elif SCALARS in stale and files[SCALARS].exists():
                    log.unlink(missing_ok=True)  # of the run that this one replaces
            for member in stale:  # the .sca file last, as it marks a finished run
                (scratch / member).replace(files[member])
            self._mark(name, lines[1]).unlink(missing_ok=True)
        return outcome


def _stamped(header: Sequence[str], run: Run, name: Path, task: Task) -> list[str]:
    """The header with the version, and a run id that stands for the run's place, settings and results.

    Equal run ids are merged on loading, and a kernel's own are not unique across ini files.
    """
    kept = [line for line in header if not line.startswith(_DROPPED)]
    digest = text_digest(task.key, str(name), *(line for line in kept if not line.startswith(_VOLATILE)))
    run_line = f"run {quote(f'{run.config}-{run.number}-{digest[:16]}')}"
    return [
        "version 3",
        run_line,
        f"attr cowsimKernel {task.kernel}",
        f"attr cowsimVersion {version()}",
        *kept,
    ]


def still_holds(header: Sequence[str], name: Path, planned: PlannedRun) -> bool:
    """Whether a published file has the results that its run would give now."""
    try:
        return _stamped(header, planned.run, name, planned.prepare().task)[1] == header[0]
    except CowsimError:
        return False


def _deliver(content: IO[bytes], destination: Path) -> None:
    try:
        with replacing(destination) as partial, partial.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    except OSError as error:
        raise system_error(error, "cannot write: ", destination) from None


def _is_current(path: Path, stored: IO[bytes], run_line: str) -> bool:
    """Whether the file is of this very run, and whole."""
    if not path.is_file():
        return False
    with path.open("rb") as published:
        header, first_line = _read_header(published)
        if header[:1] != [run_line] or first_line != _read_header(stored)[1]:
            return False
        while (block := stored.read(2**20)) == published.read(2**20):
            if not block:
                return True
    return False
