"""Running small host models and the host studies in this process."""

import subprocess
import tempfile
from pathlib import Path

from cowsim.campaign import Job, run_campaign
from cowsim.ini.runs import list_runs
from cowsim.kernels import Kernel
from cowsim.manifest import resolve
from cowsim.netpipe import curve_of
from cowsim.paths import kernel_executable
from cowsim.report import DataFile
from cowsim.reproduction import run_studies
from cowsim.studies import Request, load_study

PAIR = "network = cowsim.networks.NodePair\n*.node[0].app[0].peer = 1\n"
STREAM = '**.app[*].typename = "StreamApp"\n'


def run_jobs(jobs, kernel=Kernel.EMBEDDED):
    with tempfile.TemporaryDirectory() as folder:
        campaign = run_campaign(jobs, Path(folder), kernel, workers=1, progress=False)
        campaign.check()
        return campaign.load()


def shuffled_scalars(job, seeds=(1,)):
    """The scalars of a job's one run by module and name: as it comes, then with its ties shuffled."""
    (run,) = list_runs(job.ini, job.config, job.run_filter, job.overrides)
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "manifest").write_text(resolve(run).text)
        for shuffling in ([], *(["--shuffle-ties", str(seed)] for seed in seeds)):
            command = [kernel_executable(), "run", "manifest", "--scalars", "run.sca", *shuffling]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
            assert done.returncode == 0, done.stderr
            rows = (line.split() for line in Path(folder, "run.sca").read_text().splitlines())
            scalars = (row[1:] for row in rows if row[:1] == ["scalar"] and "nan" not in row[3])
            outcomes.append({(module, name): float(value) for module, name, value in scalars})
    return outcomes


def simulate(lines, wiring="", kernel=Kernel.EMBEDDED):
    """Runs the lines of an ini file, beside which the wiring is `net.wiring`."""
    with tempfile.TemporaryDirectory() as folder:
        ini = Path(folder, "model.ini")
        ini.write_text("[General]\n" + "".join(f"{line.strip()}\n" for line in lines.splitlines()))
        ini.with_name("net.wiring").write_text(wiring)
        return run_jobs([Job(ini)], kernel)


def scalars(results, name, module=""):
    chosen = results.scalars[results.scalars["name"] == name]
    found = chosen["value"][chosen["module"].str.contains(module, regex=False)].to_list()
    assert found, f"no {name} in {module}"
    return found


def scalar(results, name, module=""):
    (value,) = scalars(results, name, module)
    return value


def microseconds(results, config=None, **itervars):
    return {row.bytes: row.seconds * 1e6 for row in curve_of(results, config, **itervars)}


def quick_study(name, folder):
    """The results and the section of a study's quick form."""
    request = Request(quick=True)
    gathered = run_studies([name], request, folder, workers=1)
    gathered.campaign.check()
    results = gathered.studies[0].results
    return results, load_study(name).report(results, request)


def data_file(section, name):
    (frame,) = (block.frame for block in section.blocks if isinstance(block, DataFile) and block.name == name)
    return frame
