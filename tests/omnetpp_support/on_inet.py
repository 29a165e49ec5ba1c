"""Running the ini files of simulations/netpipe under Cmdenv, as a user does."""

import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache

from cowsim.netpipe import Row, curve_of
from cowsim.results import Results, load
from support import ROOT

FOLDER = ROOT / "simulations" / "netpipe"
LAUNCHER = ROOT / "bin" / "cowsim_inet_run"


def sizes(*numbers):
    return f'**.app[*].sizes="{" ".join(map(str, numbers))}"'


# The smaller ones open the congestion window, each with an even number of Ethernet segments.
RISING = sizes(1, 2, 1024, 2048, 8192, 32768, 131072, 524288)


def launch(ini, config, settings, folder):
    command = [LAUNCHER, "-u", "Cmdenv", "-c", config, f"--result-dir={folder}", FOLDER / f"{ini}.ini"]
    options = [f"--{setting}" for setting in settings]
    return subprocess.run([*command, *options], capture_output=True, text=True, timeout=600, cwd=folder)


@dataclass(frozen=True)
class Run:
    results: Results
    curve: list[Row]

    @property
    def latency_us(self):
        return self.curve[0].seconds * 1e6

    @property
    def peak(self):
        return max(row.mbps for row in self.curve)

    @property
    def microseconds(self):
        return {row.bytes: row.seconds * 1e6 for row in self.curve}

    def values(self, name, module=""):
        scalars = self.results.scalars
        chosen = scalars[(scalars["name"] == name) & scalars["module"].str.contains(module, regex=False)]
        assert not chosen.empty, f"no scalar {name} in {module}"
        return list(chosen["value"])

    def total(self, name, module=""):
        return sum(self.values(name, module))


@cache
def run(ini, config, *settings):
    with tempfile.TemporaryDirectory() as folder:
        done = launch(ini, config, settings, folder)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        assert "undisposed object" not in done.stdout
        results = load(folder)
    return Run(results, curve_of(results))
