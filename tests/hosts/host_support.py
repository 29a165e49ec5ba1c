"""Running small host models and the host studies in this process."""

import tempfile
from pathlib import Path

from cowsim.campaign import Job, run_campaign
from cowsim.kernels import Kernel
from cowsim.netpipe import curve_of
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


def simulate(lines, wiring=""):
    """Runs the lines of an ini file, beside which the wiring is `net.wiring`."""
    with tempfile.TemporaryDirectory() as folder:
        ini = Path(folder, "model.ini")
        ini.write_text("[General]\n" + "".join(f"{line.strip()}\n" for line in lines.splitlines()))
        ini.with_name("net.wiring").write_text(wiring)
        return run_jobs([Job(ini)])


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
