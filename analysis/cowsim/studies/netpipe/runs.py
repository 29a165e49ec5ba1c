"""What the study runs, and reading it back by configuration."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cowsim.campaign import Job
from cowsim.ini.writing import ini_lines
from cowsim.netpipe import Row, curve_of
from cowsim.netpipe.profiles import NO_NP_OUT
from cowsim.paths import SIMULATIONS
from cowsim.report import DataFile
from cowsim.results import Results
from cowsim.studies import Request

FOLDER = SIMULATIONS / "netpipe"

# Small blocks open TCP's congestion window. After 12,288 and 32,768 bytes, which are an even number of full
# Ethernet segments and a rest, come an odd number: the dropouts of delayed ACKs.
_QUICK_SIZES = "1 4 16 64 256 1024 2048 4096 8192 12288 16384 32768 49152 131072 262144"


@dataclass(frozen=True)
class Run:
    ini: Path
    config: str

    def job(self, request: Request) -> Job:
        overrides = [NO_NP_OUT]
        if request.quick:
            overrides += ini_lines({"**.app[*].sizes": _QUICK_SIZES})
        return Job(self.ini, self.config, "", overrides)


def _runs(configs: Mapping[str, str]) -> list[Run]:
    return [Run(FOLDER / f"{ini}.ini", config) for ini, names in configs.items() for config in names.split()]


RAW_MYRINET = [
    Run(SIMULATIONS / "netpipe-myrinet" / "omnetpp.ini", config) for config in ("Myrinet", "MyrinetFreeHosts")
]
ON_INET = _runs(
    {
        "ethernet": "Ethernet EthernetFreeHosts EthernetBackToBackFreeHosts",
        "fast-ethernet": "FastEthernet FastEthernetFreeHosts FastEthernetHub FastEthernetBackToBack",
        "gigabit-ethernet": "GigabitEthernet GigabitEthernetFreeHosts GigabitEthernetBackToBackFreeHosts "
        "GigabitEthernetSwitch GigabitEthernetBackToBack",
        "fddi": "Fddi FddiFreeHosts",
        "atm": "Atm AtmFreeHosts",
        "myrinet-ip": "MyrinetIp MyrinetIpFreeHosts MyrinetIpItb MyrinetIpUpDown",
        "delayed-ack": "DelayedAcks PromptAcks",
        "operating-system": "LinuxLike FreeBsdLike NtLike NtLikeRaisedWindow",
        "duplex-mismatch": "FullDuplex HalfDuplex DuplexMismatch",
    }
)


class Measured:
    """The curves and counts of the configurations that were run."""

    def __init__(self, results: Results) -> None:
        self._results = results
        found = {config: curve_of(results, config) for config in results.runs["config"].unique()}
        self.curves: dict[str, list[Row]] = {config: curve for config, curve in found.items() if curve}

    def has(self, *configs: str) -> bool:
        return all(config in self.curves for config in configs)

    def labelled(self, labels: Mapping[str, str]) -> dict[str, list[Row]]:
        """The curves that there are, by the label of their configuration."""
        return {label: self.curves[config] for config, label in labels.items() if self.has(config)}

    def total(self, config: str, scalar: str) -> int:
        """A count, summed over the modules that record it."""
        runs, scalars = self._results.runs, self._results.scalars
        own = scalars["run"].isin(runs["run"][runs["config"] == config])
        return int(scalars["value"][own & (scalars["name"] == scalar)].sum())


def points_file(measured: Measured) -> DataFile:
    rows = [{"config": config, **row.as_dict()} for config, curve in measured.curves.items() for row in curve]
    return DataFile("netpipe.csv", pd.DataFrame(rows), "every point: bytes, one-way seconds and Mbit/s")
