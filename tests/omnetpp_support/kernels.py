"""Starts each kernel directly, so that a comparison rests on nothing but the kernels and the resolver."""

import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from cowsim import config
from cowsim.paths import kernel_executable
from support import ROOT

COWSIM_RUN = ROOT / "bin" / "cowsim_run"
DEADLOCKED = 3


@dataclass(frozen=True)
class Job:
    ini: Path
    config: str
    runs: str = ""
    overrides: tuple[str, ...] = ()  # as KEY=VALUE

    def with_lines(self, *lines):
        return replace(self, overrides=(*self.overrides, *lines))

    def into(self, folder):
        """Result files are named by run number, and ${resultdir} is the folder."""
        folder.mkdir(parents=True, exist_ok=True)
        return self.with_lines(
            f"result-dir={folder}",
            f"output-scalar-file={folder}/${{configname}}-${{runnumber}}.sca",
            f"output-vector-file={folder}/${{configname}}-${{runnumber}}.vec",
        )

    def options(self):
        selection = ["-r", self.runs] if self.runs else []
        return ["-c", self.config, *selection, *(f"--{line}" for line in self.overrides), self.ini.name]

    def listed(self):
        # The overrides add no sweep, and the list without them is cached.
        runs = config.list_runs(self.ini, self.config, self.runs)
        return [replace(run, overrides=self.overrides) for run in runs]

    def files_in(self, folder):
        return [folder / f"{self.config}-{run.number}.sca" for run in self.listed()]


def omnetpp_root():
    return Path(shutil.which("opp_makemake")).resolve().parents[1]


def call(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout[-3000:] + done.stderr
    return done


def built_example(name, parent):
    """Copies a project of examples/ elsewhere and builds it. Gives its ini file."""
    built = shutil.ignore_patterns("out", "results", "lib*")
    shutil.copytree(ROOT / "examples" / name, parent / name, ignore=built)
    call("make", f"COWSIM={ROOT}", cwd=parent / name)
    return parent / name / "omnetpp.ini"


def run_omnetpp(job, folder, launcher=(COWSIM_RUN, "-u", "Cmdenv")):
    """All runs in one process, started from the ini file's folder. Gives the scalar files."""
    done = call(*launcher, *job.into(folder).options(), cwd=job.ini.parent)
    assert "undisposed object" not in done.stdout
    return job.files_in(folder)


def run_embedded(job, folder):
    files = job.files_in(folder)
    for run, scalars in zip(job.into(folder).listed(), files, strict=True):
        manifest = scalars.with_suffix(".manifest")
        manifest.write_text(config.resolve(run).text, encoding="utf-8")
        command = ["run", manifest, "--scalars", scalars, "--vectors", scalars.with_suffix(".vec")]
        done = subprocess.run([kernel_executable(), *command], capture_output=True, text=True)
        assert done.returncode in (0, DEADLOCKED), done.stderr
    return files
