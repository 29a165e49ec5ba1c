"""What these studies read from their runs."""

import pandas as pd

from cowsim import paths
from cowsim.campaign import Job
from cowsim.netpipe.curve import matching_runs
from cowsim.netpipe.profiles import NO_NP_OUT
from cowsim.results import Results

CPU_CAUSES = {
    "cpuCalls": "calls",
    "cpuProtocol": "protocol",
    "cpuCopies": "copies",
    "cpuInterrupts": "interrupts",
    "cpuPolling": "polling",
}


def job(folder: str, config: str, *overrides: str, runs: str = "") -> Job:
    return Job(paths.SIMULATIONS / folder / "omnetpp.ini", config, runs, overrides)


def netpipe_job(folder: str, config: str, *overrides: str, runs: str = "") -> Job:
    return job(folder, config, *overrides, NO_NP_OUT, runs=runs)


def values(results: Results, name: str, config: str, **itervars: object) -> "pd.Series[float]":
    """A scalar of every module that records it, in the matching runs."""
    scalars = results.scalars[results.scalars["name"] == name]
    found = scalars["value"][scalars["run"].isin(matching_runs(results, config, **itervars))]
    if found.empty:
        raise LookupError(f"no run of {config} recorded {name}")
    return found


def cpu_percent(results: Results, config: str, cause: str = "cpuUse", **itervars: object) -> float:
    """The mean over the nodes, as a share of all their cores."""
    return 100 * float(values(results, cause, config, **itervars).mean())


def swept(results: Results, config: str, itervar: str) -> list[float]:
    """The values that a configuration's runs give to an iteration variable."""
    runs = results.runs[results.runs["config"] == config]
    return [] if runs.empty else sorted(set(runs[itervar].astype(float)))
