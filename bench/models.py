"""Our model on either kernel, and the flit-by-flit oracle."""

import json
import os
import sys
from pathlib import Path

from bench.measure import Sample, Usage, measure
from cowsim.ini.writing import ini_lines
from cowsim.paths import ROOT

INI = Path(__file__).with_name("omnetpp.ini")
TOPOLOGY = "random:64:1"
COWSIM = Path(sys.executable).with_name("cowsim")
ORACLE = ROOT / "build" / "release" / "tests" / "cpp" / "cowsim-oracle"


def _sample(usage: Usage, scalar_file: Path, loop_seconds: float = 0) -> Sample:
    # Line by line: a child's peak memory starts at this process's, which must stay small.
    with scalar_file.open() as lines:
        rows = [line.split() for line in lines if line.startswith("scalar Cluster.monitor ")]
    scalars = {name: float(value) for _, _, name, value in rows}
    return Sample(usage, scalars["simulatedMessages"], scalars["switchVisitsPerMessage"], loop_seconds)


def run_embedded(config: str, settings: list[str], folder: Path, cowsim: Path = COWSIM) -> Sample:
    options = [word for setting in settings for word in ("--set", setting)]
    usage = measure([cowsim, "run", INI, "-c", config, "--out", folder, "--json", *options])
    answer = json.loads(usage.output)
    return _sample(usage, Path(answer["files"][0]), answer["seconds"]["simulating"])


def run_omnetpp(installation: Path, config: str, settings: list[str], folder: Path) -> Sample:
    options = [f"--{setting.replace(' = ', '=')}" for setting in settings]
    usage = measure(
        [ROOT / "bin" / "cowsim_run", "-u", "Cmdenv", "-c", config, f"--result-dir={folder}", *options, INI],
        variables={"PATH": f"{installation / 'bin'}{os.pathsep}{os.environ['PATH']}"},
    )
    return _sample(usage, next(folder.glob("*.sca")))


def run_oracle(config: str, settings: list[str], folder: Path) -> Sample:
    """Replays what the model injects in the same case."""
    trace = folder / "trace.csv"
    recording = ini_lines({"*.monitor.recordFile": trace, "*.monitor.warmupFactor": 0})
    run_embedded(config, [*settings, *recording], folder)
    usage = measure([ORACLE, TOPOLOGY, trace])
    return Sample(usage, usage.output.count("\n") - 1)
