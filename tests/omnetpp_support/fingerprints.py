"""The table of delivery fingerprints. `make fingerprints` runs this module to record it under OMNeT++."""

import csv
import tempfile
from pathlib import Path

from omnetpp_support.cases import CASES, PARITY_INI
from omnetpp_support.kernels import run_omnetpp
from omnetpp_support.records import scalars

TABLE = PARITY_INI.with_name("fingerprints.csv")
COLUMNS = ("case", "variables", "deliveries", "fingerprint")


def measure(case, run_on_kernel, folder):
    job = CASES[case].with_lines("**.param-recording=false", "**.statistic-recording=false")
    rows = []
    for run, file in zip(job.listed(), run_on_kernel(job, folder), strict=True):
        monitor = scalars(file, "monitor")
        variables = " ".join(f"{name}={value}" for name, value in run.itervars.items())
        rows.append(
            [case, variables, f"{monitor['simulatedMessages']:.0f}", f"{int(monitor['fingerprint']):010x}"]
        )
    return rows


def recorded(case):
    with TABLE.open(newline="") as file:
        return [row for row in csv.reader(file) if row[0] == case]


def record():
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for case in CASES for row in measure(case, run_omnetpp, Path(folder, case))]
    with TABLE.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
    print(f"{len(rows)} runs in {TABLE}")


if __name__ == "__main__":
    record()
