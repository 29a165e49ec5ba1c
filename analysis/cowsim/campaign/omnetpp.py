"""Runs under OMNeT++'s Cmdenv, which lists and resolves them itself, so any model will do."""

import glob
import os
import re
import shutil
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cowsim import paths
from cowsim.campaign import resultdir
from cowsim.campaign.digests import ABSENT, cache_key, file_digest, file_digests, text_digest
from cowsim.campaign.extension import inet_extension
from cowsim.campaign.libraries import library_file, library_files, linked_stamps, loader_path
from cowsim.campaign.omnetpp_options import option_in, parameter_keys, review_options
from cowsim.campaign.processes import ending, run_program
from cowsim.campaign.records import Job
from cowsim.campaign.tasks import (
    CONSOLE_LOG,
    EVENT_LOG,
    SCALARS,
    SNAPSHOTS,
    VECTORS,
    Mirror,
    Outcome,
    PlannedRun,
    Prepared,
    Task,
)
from cowsim.errors import CowsimError, InputError
from cowsim.files import read_text
from cowsim.ini.runs import Run
from cowsim.manifest import Manifest, resolve
from cowsim.ned.library import NED_PATH_VARIABLES, Source
from cowsim.resultfile import unquote

_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_INCLUDE = re.compile(r"^include[ \t]+(.+?)[ \t]*(?:#.*)?$", re.MULTILINE)
_RUN = re.compile(r"^Run (\d+): (.*)$", re.MULTILINE)
_VARIABLE = re.compile(r'\$(\w+)=((?:"(?:[^"\\]|\\.)*"|.)*?)(?=, \$|$)')
_ON_INET = re.compile(r"^\tnetwork = cowsim_inet\.", re.MULTILINE)
_DEADLOCK = re.compile(r"^<!> (deadlock .*?)(?: -- |\Z)", re.MULTILINE | re.DOTALL)
_NOT_INPUT = re.compile(r", event #|Cannot write")  # an error while it runs, or of the disk
_WARNING = re.compile(r"^<!> Warning: (.*)$", re.MULTILINE)
_MISMATCH = re.compile(r"^<!> (Fingerprint mismatch.*)$", re.MULTILINE)


def _opp_run() -> Path:
    program = shutil.which("opp_run")
    if program is None:
        raise InputError(
            "--kernel omnetpp needs OMNeT++ 6, and opp_run is not on the PATH; "
            "install OMNeT++ and source its setenv, or use --kernel embedded"
        )
    return Path(program).absolute()


def _environment(required_keys: Sequence[str] = ()) -> dict[str, str]:
    """The NED path of the environment is on the command line already. See src/opp/RequiredKeys.cc."""
    inherited = {name: value for name, value in os.environ.items() if name not in NED_PATH_VARIABLES}
    return inherited | {"COWSIM_REQUIRED_KEYS": " ".join(required_keys)}


def _ned_files(folders: Iterable[Path]) -> list[Path]:
    """Through symbolic links too, which OMNeT++ follows and `Path.rglob` does not."""
    search = partial(glob.glob, "**/*.ned", recursive=True)
    return [folder / name for folder in folders for name in search(root_dir=folder)]


def _nested_projects(home: Path, settings: str) -> list[str]:
    """OMNeT++ refuses a subfolder whose files name no package. Lists those that the run does not need."""
    sources = [Source(file) for file in _ned_files([home])]
    root = [source.package for source in sources if source.path == home / "package.ned" and source.package]
    words = set(re.findall(r"\w+", settings))
    needed = [source.path for source in sources if source.package or words & source.headings.keys()]
    folders = {source.path.parent for source in sources} - {
        home,
        *(up for path in needed for up in path.parents),
    }
    return sorted(".".join([*root, *folder.relative_to(home).parts]) for folder in folders)


def _has_inet(ned_path: Iterable[Path]) -> bool:
    return any((folder / "inet").is_dir() for folder in ned_path)


def _ini_files(ini: Path) -> list[Path]:
    found = [ini]
    for file in found:
        included = ((file.parent / name).resolve() for name in _INCLUDE.findall(read_text(file)))
        found += [path for path in included if path not in found]
    return found


def _named_paths(text: str, folders: Iterable[Path]) -> set[Path]:
    """Whatever file a string in the text could name."""
    names = {unquote(literal) for literal in _STRING.findall(text)}
    return {(folder / name).resolve() for folder in folders for name in names if name.isprintable() and name}


def _error_text(stderr: str) -> str:
    return stderr.replace("<!> Error: ", "").replace("<!> ", "").strip()


@dataclass(frozen=True)
class Invocation:
    """What all runs of a job share."""

    job: Job
    ini_files: Sequence[Path]  # the job's own first
    libraries: Sequence[Path]
    ned_path: Sequence[Path]
    folder: Path  # the working folder
    excluded_packages: Sequence[str] = ()

    def command(self, mirror: Mirror, own_options: Sequence[str], overrides: Sequence[str]) -> list[str]:
        command = [str(_opp_run()), "-u", "Cmdenv", "-s", "-f", str(mirror.place(self.ini_files[0]))]
        command += ["-c", self.job.config]
        for library in self.libraries:
            command += ["-l", str(library.with_name(library.stem.removeprefix("lib")))]
        for folder in self.ned_path:
            command += ["-n", str(mirror.place(folder))]
        # OMNeT++ resolves every NED type that it loads, and these extend INET's.
        if not _has_inet(self.ned_path):
            command += ["-x", "cowsim_inet"]
        for package in self.excluded_packages:
            command += ["-x", package]
        # Of two options with one key OMNeT++ takes the last, and an ini file the first.
        lines = (line.partition("=") for line in reversed(overrides))
        return [*command, *(f"--{key.strip()}={value.strip()}" for key, _, value in lines), *own_options]


@dataclass(frozen=True)
class OmnetppTask(Task):
    invocation: Invocation
    number: int
    # Files that the run may write, or read if they exist: their digests before it starts.
    watched: Mapping[Path, str]
    required_keys: Sequence[str] = ()  # each must give some parameter its value
    keeps_console: bool = False

    def shipped_files(self) -> Iterable[Path]:
        return [*self.inputs, *(path for path, digest in self.watched.items() if digest != ABSENT)]

    def launch(self, scratch: Path, mirror: Mirror) -> Outcome:
        own_options = ["-r", str(self.number), "--cmdenv-redirect-output=false"]
        own_options += [
            f'--output-scalar-file="{scratch / SCALARS}"',
            f'--output-vector-file="{scratch / VECTORS}"',
            f'--eventlog-file="{scratch / EVENT_LOG}"',
            f'--snapshot-file="{scratch / SNAPSHOTS}"',
            "--fname-append-host=false",
        ]
        overrides = self.invocation.job.overrides
        if mirror.root:
            overrides = self._move_into(mirror)
        written_before = {path: _written_at(mirror.place(path)) for path in self.watched}
        start = time.perf_counter()
        command = self.invocation.command(mirror, own_options, overrides)
        done = run_program(command, mirror.place(self.invocation.folder), _environment(self.required_keys))
        outcome = Outcome(simulate_seconds=time.perf_counter() - start)
        message = _error_text(mirror.hide(done.stderr))
        deadlock = _DEADLOCK.search(done.stdout)
        if done.returncode == 1 and not _NOT_INPUT.search(message):
            raise InputError(message)
        if done.returncode != 0 or not (scratch / SCALARS).is_file():
            raise CowsimError(f"OMNeT++ {ending(done.returncode)} and left no results\n{message}".strip())
        if mismatch := _MISMATCH.search(done.stdout):
            raise CowsimError(mismatch[1])
        if self.keeps_console:
            (scratch / CONSOLE_LOG).write_text(mirror.hide(done.stdout), encoding="utf-8")
        _drop_if_without_data(scratch / VECTORS)
        outcome.deadlock = deadlock[1] if deadlock else ""
        outcome.warnings = _WARNING.findall(mirror.hide(done.stderr))
        for path, before in written_before.items():
            if _written_at(mirror.place(path)) not in (None, before):
                name = f"output{len(outcome.outputs)}"
                shutil.copyfile(mirror.place(path), scratch / name)
                outcome.outputs[name] = str(path)
        if mirror.root:
            (scratch / SCALARS).write_bytes(
                (scratch / SCALARS).read_bytes().replace(mirror.root.encode(), b"")
            )
        return outcome

    def _move_into(self, mirror: Mirror) -> list[str]:
        """Makes absolute paths in the ini files point into the mirror, and gives the overrides likewise."""

        def moved(literal: re.Match[str]) -> str:
            path = Path(unquote(literal[0]))
            known = path.is_absolute() and (path.resolve() in self.inputs or path.resolve() in self.watched)
            return f'"{mirror.root}{literal[0][1:]}' if known else literal[0]

        for folder in (self.invocation.folder, *self.invocation.ned_path):
            mirror.place(folder).mkdir(parents=True, exist_ok=True)
        for ini in map(mirror.place, self.invocation.ini_files):
            text = re.sub(r"(?m)^include[ \t]+(?=/)", lambda line: line[0] + mirror.root, read_text(ini))
            ini.write_text(_STRING.sub(moved, text), encoding="utf-8")
        start = f'{resultdir.OPTION} = "'
        lines = (
            line.replace(f"{start}/", f"{start}{mirror.root}/") for line in self.invocation.job.overrides
        )
        return [_STRING.sub(moved, line) for line in lines]


def _drop_if_without_data(vectors: Path) -> None:
    """OMNeT++ writes the file even if it only declares vectors."""
    with suppress(FileNotFoundError), vectors.open("rb") as lines:
        if not any(line[:1].isdigit() for line in lines):
            vectors.unlink()


def _written_at(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if file_digest(path) != ABSENT else None


@dataclass(frozen=True)
class OmnetppRun(PlannedRun):
    invocation: Invocation
    settings: str  # the ini lines in force, with the iteration variables filled in

    def _resolved(self) -> Manifest | None:
        """Where our resolver knows the model, it knows the run's files exactly, and finds misspelt keys."""
        try:
            return resolve(self.run, self.ned_path)
        except CowsimError as error:
            if " matches no" in str(error):
                raise
            return None

    def _listed(self, option: str, separators: str, elsewhere: Sequence[Path] = ()) -> list[Path]:
        """The paths that an option may mean. It may stand in any of the ini files."""
        names = re.findall(f'[^"{separators}]+', option_in(self.settings, option))
        folders = dict.fromkeys([*(file.parent for file in self.invocation.ini_files), *elsewhere])
        return [(folder / name.strip()).resolve() for folder in folders for name in names]

    def _named_files(self, folders: Collection[Path]) -> tuple[set[Path], set[Path]]:
        """The files that an unknown model may read, and those that it may write to ${resultdir}."""
        keys = resultdir.keys_using_resultdir(self.job)
        results = [line for line in self.settings.split("\n") if line.partition("=")[0].strip() in keys]
        written = _named_paths("\n".join(results), folders)
        return _named_paths(self.settings, folders) - written, written

    def prepare(self) -> Prepared:
        warnings = review_options(self.job, self.settings)
        invocation = self.invocation
        home = invocation.ini_files[0].parent
        folders = [*invocation.ned_path, *self._listed("ned-path", ";:")]
        if any(home.glob("*.ned")) and not any(map(home.is_relative_to, folders)):
            nested = _nested_projects(home, self.settings)
            invocation = replace(invocation, ned_path=[*invocation.ned_path, home], excluded_packages=nested)
            folders.append(home)
        inputs = file_digests(_ned_files(folders))
        loaded = filter(None, map(library_file, self._listed("load-libs", " ", loader_path())))
        installed = file_digests([*invocation.libraries, *loaded])
        watched = file_digests(invocation.ini_files)
        manifest = self._resolved()
        if manifest:
            self.protect_inputs(manifest)
            inputs |= file_digests(manifest.input_files)
            written = set(manifest.output_files)
        else:
            # Such a model may open files from the working folder, which by custom is the ini file's.
            invocation = replace(invocation, folder=home)
            read, written = self._named_files({file.parent for file in watched})
            for file in _ned_files(
                folder for folder in folders if folder != paths.NED and not _has_inet([folder])
            ):
                read |= _named_paths(file.read_text(errors="replace"), {file.parent, home}) - written
            watched |= file_digests(read)
        kernel = text_digest(file_digest(_opp_run()), *installed.values())
        key = cache_key(
            text_digest(kernel, self.label, self.settings),
            inputs | watched | linked_stamps([_opp_run(), *installed]),
        )
        watched |= dict.fromkeys(written, ABSENT)
        task = OmnetppTask(
            key,
            f"omnetpp-{kernel[:12]}",
            inputs,
            installed,
            invocation,
            self.run.number,
            watched,
            required_keys=() if manifest else parameter_keys(self.job.overrides),
            keeps_console=option_in(self.settings, "cmdenv-redirect-output") == "true",
        )
        return Prepared(
            task, None, tuple(dict.fromkeys([*warnings, *(manifest.warnings if manifest else ())]))
        )


def plan(job: Job, libraries: Sequence[Path], ned_path: Sequence[Path]) -> list[PlannedRun]:
    _opp_run()
    ini = job.ini.resolve()
    folders = [paths.NED, *ned_path]
    invocation = Invocation(job, _ini_files(ini), library_files(libraries), folders, Path.cwd())
    query = ["-q", "runconfig", *(["-r", job.run_filter] if job.run_filter else [])]
    done = run_program(invocation.command(Mirror(), query, job.overrides), ini.parent, _environment())
    if done.returncode != 0:
        raise InputError(_error_text(done.stderr) or f"OMNeT++ {ending(done.returncode)}", job.ini)
    if _ON_INET.search(done.stdout) and not _has_inet(ned_path):
        inet = inet_extension()
        return plan(job, [*inet.libraries, *libraries], [*ned_path, *inet.ned_path])
    _, *parts = _RUN.split(done.stdout)
    runs: list[PlannedRun] = []
    for number, variables, settings in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
        itervars = dict(_VARIABLE.findall(variables))
        repetition = int(itervars.pop("repetition"))
        run = Run(ini, job.config, int(number), repetition, itervars, tuple(job.overrides), variables)
        runs.append(OmnetppRun(job, run, ned_path, invocation, settings.rstrip()))
    return runs
