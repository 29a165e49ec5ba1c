"""Each benchmark's output is read to the values that it was printed from."""

import re

import pytest

from calibrate import benchmark_files as made
from cowsim.calibrate import read_measurement
from cowsim.errors import InputError

ROWS = made.rows()


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "result.out"
        path.write_bytes(text.encode())
        return read_measurement(path)

    return read


def values(measurement):
    return [value for row in measurement.rows for value in (row.bytes, row.seconds)]


def expected(rows=ROWS):
    return pytest.approx([value for row in rows for value in row], rel=1e-3)


@pytest.mark.parametrize(
    ("text", "benchmark"),
    [
        (made.netpipe2(ROWS), "NetPIPE 2.x"),
        (made.netpipe3(ROWS), "NetPIPE 3.x"),
        (made.netpipe5(ROWS), "NetPIPE 5.x"),
        (made.console2(ROWS), "NetPIPE console"),
        (made.console3(ROWS), "NetPIPE console"),
        (made.console5(ROWS), "NetPIPE console"),
        (made.osu(ROWS), "OSU MPI Latency Test"),
        (made.osu(ROWS, "OSU MPI-CUDA Latency Test"), "OSU MPI-CUDA Latency Test"),
        (made.imb(ROWS), "IMB PingPong"),
        (made.imb(ROWS, mega=2**20), "IMB PingPong"),
    ],
    ids=lambda value: value[:12],
)
def test_ping_pong_formats(read, text, benchmark):
    measurement = read(text)
    assert measurement.benchmark == benchmark
    assert values(measurement) == expected()
    assert measurement.latency_us == pytest.approx(10, abs=0.01)
    assert measurement.peak_mbps == pytest.approx(8 * 2**22 / (40 + 0.25e-3 * 2**22), rel=1e-3)


def test_bandwidth_tests_have_no_latency(read):
    rows = made.rows(made.POWERS[8:])
    for text in (made.osu_bw(rows), "Streaming in one direction only.\n" + made.console3(rows)):
        measurement = read(text)
        assert measurement.windowed
        assert measurement.latency_us is None
        assert values(measurement) == expected(rows)


def each_row(change):
    def apply(text):
        return "\n".join(
            change(line.split()) if re.match(r"\s*\d", line) else line for line in text.split("\n")
        )

    return apply


SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "2024-03-01 run on 2 nodes\n\n" + text,
    "upper": str.upper,
    "blank rows": lambda text: text.replace("\n", "\n\n"),
    "tabs": each_row("\t".join),
    "commas": each_row(",".join),
    "quotes": each_row(lambda cells: ", ".join(f'"{cell}"' for cell in cells)),
    "european": each_row(lambda cells: ";".join(cells).replace(".", ",")),
    "locale": each_row(lambda cells: "  ".join(cells).replace(".", ",")),
    "mpirun tags": lambda text: re.sub(r"(?m)^", "[1,0]<stdout>:", text),
    "quoted in a mail": lambda text: re.sub(r"(?m)^", "> > ", text),
    "no last line end": str.rstrip,
    "trailing zeros dropped": lambda text: re.sub(r"(\.\d+?)0+\b", r"\1", text).rstrip(),
    "srun labels": lambda text: re.sub(r"(?m)^", "0: ", text),
}


@pytest.mark.parametrize("layout", [made.netpipe2, made.netpipe3, made.osu, made.imb])
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(read, layout, way):
    assert values(read(SAVED[way](layout(ROWS)))) == expected()


def test_labelled_console_output(read):
    assert values(read(SAVED["srun labels"](made.console3(ROWS)))) == expected()


def test_only_the_ping_pong_table_counts(read):
    slow = made.rows(time=lambda size: 1.0)
    for text in (
        made.imb(slow, "PingPing") + made.imb(ROWS) + made.imb(slow, "Allreduce"),
        made.osu_bw(ROWS) + made.osu(ROWS) + made.osu(slow, "OSU MPI Allreduce Latency Test"),
    ):
        measurement = read(text)
        assert values(measurement) == expected()
        assert not measurement.windowed
        assert "Allreduce" in measurement.remarks[0]


def test_an_interrupted_run_keeps_its_whole_rows(read):
    for text in (
        made.console3(ROWS) + " 23: 8388608 bytes      3 times --> ",
        made.netpipe3(ROWS) + " 8388608 299",
        made.imb(ROWS) + "      8388608 out-of-mem.; needed X= 1.0 GB;",
        made.imb(ROWS)
        + "      8388608 time-out.; Time limit (secs_per_sample * msg_sizes_list_len) is over;",
    ):
        measurement = read(text)
        assert values(measurement) == expected()
        assert measurement.remarks


@pytest.mark.parametrize("layout", [made.netpipe3, made.netpipe5, made.osu, made.osu_bw, made.imb])
@pytest.mark.parametrize("lost", [1, 3, 5])
def test_a_file_that_stops_in_a_number_loses_that_row(read, layout, lost):
    rows = ROWS[8:]
    measurement = read(layout(rows).rstrip()[:-lost])
    assert values(measurement) == expected(rows[:-1])
    assert "cut short" in measurement.remarks[0]


@pytest.mark.parametrize("layout", [made.netpipe3, made.console3, made.osu])
def test_appended_runs_are_not_mixed(read, layout):
    slow = layout(made.rows(time=lambda size: 5 * made.two_protocols(size)))
    measurement = read(layout(ROWS) + re.sub(r"#.*\n", "", slow))
    assert values(measurement) == expected()
    assert "only the first run" in measurement.remarks[0]


def test_an_appended_run_may_start_at_a_smaller_size(read):
    assert values(read(made.console3(ROWS[12:]) + made.console3(ROWS))) == expected(ROWS[12:])


def test_falling_sizes_are_one_run(read):
    assert values(read(made.osu(ROWS[::-1]))) == expected()


@pytest.mark.parametrize("layout", [made.netpipe3, made.osu, made.imb])
def test_a_row_that_a_message_ran_into_is_reported(read, layout):
    measurement = read(re.sub(r"(?m)^( *1024 .*)", r"\1[node1:77] mca: base: no component", layout(ROWS)))
    assert values(measurement) == expected([row for row in ROWS if row[0] != 1024])
    assert "is not a row" in measurement.remarks[0]


def test_a_time_rounded_to_one_digit_is_taken_from_the_rate(read):
    rows = [(1, 0.4e-6), (1024, 1.4e-6), (4096, 2.6e-6)]
    text = "".join(f"{t:f} {8 * n / t / 2**20:f} {8 * n} {n} 0.000000\n" for n, t in rows[1:])
    assert values(read(text)) == expected(rows[1:])
    assert values(read("".join(f"{n} {8 * n / t / 2**20:f} {t:f}\n" for n, t in rows))) == expected(rows)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (made.osu(ROWS, "OSU MPI Allreduce Latency Test"), "OSU MPI Allreduce Latency Test is a collective"),
        (made.osu(ROWS, "OSU MPI All-to-All Personalized Exchange Latency Test"), "All-to-All.* collective"),
        (made.osu(ROWS, "OSU MPI Broadcast Latency Test"), "Broadcast.* collective"),
        (made.osu(ROWS, "OSU MPI Bi-Directional Bandwidth Test"), "Bi-Directional.* is a bidirectional"),
        (made.osu(ROWS, "OSU MPI Multi Latency Test"), "Multi Latency Test.* several pairs"),
        (made.osu(ROWS, "OSU MPI_Put Latency Test"), "MPI_Put.* one-sided"),
        (made.imb(ROWS, "PingPing"), "IMB PingPing is a bidirectional"),
        (made.imb(ROWS, "Sendrecv"), "IMB Sendrecv is a bidirectional"),
        (made.imb(ROWS, "Alltoall"), "IMB Alltoall is a collective"),
        (made.imb(ROWS, "Multi-PingPong"), "IMB Multi-PingPong.* several pairs"),
        (
            "Passing data in both directions simultaneously.\n" + made.console3(ROWS),
            "NetPIPE.* bidirectional",
        ),
        ("Bidirectional mode using 1 pairs of processes.\n" + made.console5(ROWS), "NetPIPE.* bidirectional"),
        (made.netpipe3(made.rows([2 * size for size in made.TRIPLETS])), "NetPIPE 3.x.* bidirectional"),
    ],
    ids=lambda value: value[:24],
)
def test_other_benchmarks_are_refused_by_name(read, text, words):
    with pytest.raises(InputError, match=rf"result.out:\d+: .*{words}"):
        read(text)


OSU = "# OSU MPI Latency Test v5\n1 2.00\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "found no results"),
        ("\nhello\n", 2, "found no results"),
        ("1 2.00\n2 2.01\n", 1, "needs its title line"),
        ("# OSU MPI Latency Test v5\n# Size Latency (us)\n", 1, "no results here"),
        (OSU + "2 nan\n", 3, "expected a number, not 'nan'"),
        (OSU + "2 0.00\n", 3, "from 1 ns"),
        (OSU + "2 -1\n", 3, "from 1 ns"),
        (OSU + "-2 1\n", 3, "a size must be from 0"),
        (OSU + "2.5 1\n", 3, "whole number"),
        (OSU + "1,024 2.50\n", 3, "thousands or decimals"),
        (OSU + "2\n4 2.00\n", 3, "too few columns"),
        (OSU + "2 1 659.92\n", 3, "expected 2 columns"),
        (OSU + f"{2**31} 9\n", 3, "limit of 1073741824 bytes"),
        (OSU + "2 2.00\n" * 10_000, 10_002, "limit of 10000 rows"),
        ("\n" * 100_001, 100_001, "limit of 100000 lines"),
        ("# OSU MPI Latency Test v7\n1 2.00 Pass\n2 2.00 Fail\n", 3, "validation failed"),
        ("# OSU MPI Bandwidth Test v5\n1 0.00\n", 2, "above 0"),
        ("1024 0.00001000 781.25\n", 1, "another order"),
        ("1000 3.200 3.100 3.300 10.00\n", 1, "several pairs"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_faults_name_their_line_and_cause(read, text, line, cause):
    with pytest.raises(InputError, match=rf"result.out:{line}: .*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("sizes", "numbers"),
    [
        ([1, 2, 3, 4, 6, 8, 12, 13, 16, 19, 21, 24, 27, 29], [0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 8, 8, 8, 9]),
        ([1017, 1024, 1031, 1529, 1536, 1543], [0, 0, 0, 1, 1, 1]),
        ([4093, 4096, 4099, 6141, 6144], [0, 0, 0, 1, 1]),
        ([1024, 1088, 1152, 1216, 1280], [0, 1, 2, 3, 4]),
        ([0, 1, 1, 2, 4], [0, 1, 1, 2, 3]),
    ],
)
def test_a_triplet_counts_as_one_size(read, sizes, numbers):
    assert read(made.osu(made.rows(sizes))).size_numbers() == numbers
