"""What the tests of workloads share."""

import csv
from pathlib import Path

import pytest

import cowsim
from cowsim.workloads import Program
from support import ROOT

CASES = Path(__file__).parent / "cases"
SWEEP3D = ROOT.parent / "shared" / "workloads" / "sweep3d" / "sweep3d_4.goal.gz"
needs_sweep3d = pytest.mark.skipif(not SWEEP3D.is_file(), reason="the Sweep3D schedule is absent")

# L = 1 us, and 1 ns a byte after the first; large messages from 1001 bytes.
PLAIN = "1000,0,0,1,0,1000"
# On one InfiniBand switch at 100 Gb/s, in seconds.
LATENCY = 2 * 49.2e-9 + 100e-9


def on_link(size):
    return (size + 26 * max(1, -(-size // 4096))) * 8 / 100e9


def rows_of(file):
    with file.open() as stream:
        return list(csv.DictReader(stream))


def run(workload, on=None, **options):
    (row,) = cowsim.app(workload, on, **options).to_dict("records")
    return row


def program(*bodies):
    """A function for each rank."""
    return Program(lambda rank: bodies[rank.rank](rank), len(bodies))


def nanoseconds(row):
    return [round(seconds * 1e9) for seconds in row["rank_seconds"]]


def written(folder, text, name="schedule.goal"):
    file = folder / name
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file
