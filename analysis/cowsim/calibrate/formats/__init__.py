"""Recognising a benchmark from its output."""

from pathlib import Path

from cowsim.calibrate.formats import imb, netpipe, netpipe_console, osu
from cowsim.calibrate.formats.table import Table, lines_of
from cowsim.calibrate.measurement import Measurement
from cowsim.errors import InputError
from cowsim.files import read_text

LARGEST_FILE = 16 * 2**20


def read_measurement(path: Path) -> Measurement:
    """Of several benchmarks in one file, the first ping-pong is taken, or else the first bandwidth test."""
    lines = lines_of(path, read_text(path, LARGEST_FILE))
    tables = osu.tables(lines) + imb.tables(lines) + netpipe_console.tables(lines) or netpipe.tables(lines)
    if not tables:
        cause = "found no results of NetPIPE, the OSU benchmarks or the Intel MPI Benchmarks"
        raise InputError(cause, path, lines[0].number if lines else 1)
    chosen = min(tables, key=_preference)
    if chosen.unfit:
        chosen.title.refuse(
            f"{chosen.benchmark} is {chosen.unfit}; calibrating needs a ping-pong or a one-way stream "
            "between two processes, as in NetPIPE, osu_latency, osu_bw or IMB-MPI1 PingPong"
        )
    if others := [f"{each.benchmark} (line {each.title.number})" for each in tables if each is not chosen]:
        listing = ", ".join(others[:4] + ["..."] * (len(others) > 4))
        chosen.remarks.append(f"Used the table at line {chosen.title.number}, and passed over {listing}.")
    return chosen.measurement(lines)


def _preference(table: Table) -> tuple[bool, bool, bool, int]:
    return bool(table.unfit), not table.body, table.windowed, table.title.number
