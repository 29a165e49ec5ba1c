"""Recognising a benchmark from its output."""

import re
from pathlib import Path

from cowsim.calibrate.formats import imb, netpipe, netpipe_console, osu, perftest
from cowsim.calibrate.formats.columns import chosen_table, julia_tables
from cowsim.calibrate.formats.table import Line, Table, lines_of
from cowsim.calibrate.measurement import Measurement
from cowsim.errors import InputError
from cowsim.files import read_text

LARGEST_FILE = 16 * 2**20

_OTHER_BENCHMARKS = {
    r"\bnThread \d+ nGpus\b|\balgbw\b": "nccl-tests, whose ranks send and receive at once",
    r"\bInterval\s+Transfer\b": "iperf, which gives no time for each size",
}


def read_measurement(path: Path, columns: str | None = None) -> Measurement:
    """Of several benchmarks in one file, the first ping-pong is taken, or else the first bandwidth test.

    With `columns`, as the option --columns, the file is read as one table of those.
    """
    lines = lines_of(path, read_text(path, LARGEST_FILE))
    tables = _recognised(lines) if columns is None or not lines else [chosen_table(lines, columns)]
    if not tables:
        cause = "found no results of NetPIPE, perftest, the OSU benchmarks or the Intel MPI Benchmarks"
        raise InputError(cause, path, lines[0].number if lines else 1)
    chosen = min(tables, key=_preference)
    if chosen.unfit:
        chosen.title.refuse(
            f"{chosen.benchmark} is {chosen.unfit}; calibrating needs a ping-pong or a one-way stream "
            "between two processes, as in NetPIPE, osu_latency, osu_bw, ib_send_lat or IMB-MPI1 PingPong"
        )
    if others := [f"{each.benchmark} (line {each.title.number})" for each in tables if each is not chosen]:
        listing = ", ".join(others[:4] + ["..."] * (len(others) > 4))
        chosen.remarks.append(f"Used the table at line {chosen.title.number}, and passed over {listing}.")
    return chosen.measurement(lines)


def _recognised(lines: list[Line]) -> list[Table]:
    titled = (osu.tables, imb.tables, netpipe_console.tables, perftest.tables, julia_tables)
    if tables := [table for read in titled for table in read(lines)]:
        return tables
    for marks, benchmark in _OTHER_BENCHMARKS.items():
        for line in (line for line in lines if re.search(marks, line.text)):
            line.refuse(f"this seems to be the output of {benchmark}; to use it all the same, give --columns")
    return netpipe.tables(lines)


def _preference(table: Table) -> tuple[bool, bool, bool, int]:
    return bool(table.unfit), not table.body, table.windowed, table.title.number
