"""A small sweep, and a kernel that tells which runs it starts and can be held up in any of them."""

import time

import psutil
import pytest

from cowsim.campaign import Job, run_campaign
from cowsim.paths import kernel_executable

INI = """\
[General]
network = cowsim.networks.Cluster
*.topology = "links.txt"
*.hostsPerSwitch = 2
*.monitor.messages = 300
*.monitor.warmupFactor = 10
*.monitor.latency.result-recording-modes = +vector
**.source.load = ${load=0.01, 0.02, 0.03}
repeat = 2
"""

WRAPPER = """\
#!/bin/sh
[ "$1" = run ] || exec "{kernel}" "$@"
run=$(sed -n 's/^header attr runnumber //p' manifest)
echo "$run" >> "{notes}/started"
echo "$0" $(grep '^par topology' manifest) >> "{notes}/paths"
if mv "{notes}/before-$run" "{notes}/done-$run" 2>/dev/null; then . "{notes}/done-$run"; fi
exec "{kernel}" "$@"
"""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Sweep:
    until = staticmethod(until)

    def __init__(self, folder):
        self.folder = folder / "client"
        self.notes = folder / "notes"
        self.ini = self.folder / "sweep.ini"
        self.links = self.folder / "links.txt"
        self.kernel = self.folder / "kernel"
        self.out = self.folder / "out"
        self.folder.mkdir()
        self.notes.mkdir()
        self.ini.write_text(INI)
        self.links.write_text("0 1\n1 2\n")
        self.kernel.write_text(WRAPPER.format(notes=self.notes, kernel=kernel_executable()))
        self.kernel.chmod(0o755)

    def run(self, *overrides, runs="", workers=1, **options):
        job = Job(self.ini, run_filter=runs, overrides=overrides)
        return run_campaign([job], self.out, workers=workers, progress=False, **options)

    def before(self, run, shell):
        """Has the kernel do this, once, as it starts that run."""
        (self.notes / f"before-{run}").write_text(shell)

    def hold(self, run):
        self.before(run, f'cd "{self.notes}"; echo $$ > pid-{run}; mv pid-{run} held-{run}; exec sleep 300')

    def held(self, run):
        """The kernel's process, once it has reached that run."""
        note = self.notes / f"held-{run}"
        until(note.exists)
        return psutil.Process(int(note.read_text()))

    def started(self):
        """The runs that were simulated since the last call."""
        note = self.notes / "started"
        numbers = sorted(map(int, note.read_text().split())) if note.exists() else []
        note.unlink(missing_ok=True)
        return numbers

    def finished(self):
        return len(list(self.out.glob("*.sca")))

    def tables(self):
        """Each result file's records, without the header's time, process and paths."""
        files = [*self.out.glob("*.sca"), *self.out.glob("*.vec")]
        return {file.name: file.read_text().split("\n\n", 1)[1] for file in files}

    def wait_for(self, count):
        until(lambda: self.finished() == count)

    @staticmethod
    def wait_for_end(process):
        def has_ended():
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        until(has_ended, 30)


@pytest.fixture
def plain_sweep(tmp_path):
    return Sweep(tmp_path)


@pytest.fixture
def sweep(plain_sweep, undisturbed, monkeypatch):
    monkeypatch.setenv("COWSIM_KERNEL", str(plain_sweep.kernel))
    return plain_sweep


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The tables of the sweep, from one worker that nothing interrupts."""
    sweep = Sweep(tmp_path_factory.mktemp("undisturbed"))
    sweep.run().check()
    assert len(sweep.tables()) == 12
    return sweep.tables()
