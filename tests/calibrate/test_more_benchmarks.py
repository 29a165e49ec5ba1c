"""perftest, older NetPIPE, MPIBenchmarks.jl, and tables whose columns the user names."""

from pathlib import Path

import pytest

from cowsim.calibrate.formats import read_measurement
from cowsim.errors import InputError
from support import CORPUS

FILES = Path(__file__).parent / "files"
LOOPBACK = CORPUS.parent / "infiniband/real/write-bw-loopback.log"


def changed(folder, name, old, new):
    text = (FILES / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))
    return folder / name


@pytest.mark.parametrize(
    ("name", "rows", "latency_us", "peak_mbps"),
    [
        ("perftest-send-lat.txt", 23, 1.5, 95795),
        ("perftest-write-bw.txt", 23, None, 96000),
        ("julia.csv", 23, 1.5, 95795),
        ("np4.out", 38, 25.01, 939.34),
        ("osu-ompi5-tags.out", 23, 1.5, 95589),
    ],
)
def test_figures(name, rows, latency_us, peak_mbps):
    measured = read_measurement(FILES / name)
    assert (len(measured.rows), measured.remarks) == (rows, ())
    assert measured.latency_us == pytest.approx(latency_us, abs=0.001)
    assert measured.peak_mbps == pytest.approx(peak_mbps, rel=1e-5)


@pytest.mark.skipif(not LOOPBACK.exists(), reason="the real InfiniBand files are absent")
def test_a_log_of_both_ends():
    measured = read_measurement(LOOPBACK)
    assert (len(measured.rows), round(measured.peak_mbps), measured.remarks) == (23, 195269, ())


def test_gigabits_and_the_message_rate(tmp_path):
    (tmp_path / "bw").write_text(
        "Send BW Test\n #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n"
        " 2 1000 0.07 0.06 4.000000\n 1000000 1000 97.1 96.00 0.012\n"
    )
    assert [row.seconds for row in read_measurement(tmp_path / "bw").rows] == pytest.approx(
        [0.25e-6, 8e6 / 96e9]
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("perftest-write-bw.txt", "Write BW", "Write Bidirectional BW", "bidirectional"),
        ("perftest-send-lat.txt", "Send Latency", "RDMA_Read Latency", "round trips"),
        ("perftest-send-lat.txt", "[usec]", "[cycles]", r"t_avg\[usec\]"),
        ("julia.csv", "OSU Latency", "OSU Allreduce", "not a ping-pong"),
        ("julia.csv", "# OSU Latency with type UInt8 on 2 MPI ranks", "", "--columns"),
        ("nccl-sendrecv.txt", "float", "float", "nccl-tests"),
    ],
)
def test_refusals_say_what_the_file_is(tmp_path, name, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_measurement(changed(tmp_path, name, old, new))


def test_columns_settle_it():
    assert read_measurement(FILES / "nccl-sendrecv.txt", "bytes,-,-,-,-,us").latency_us == 10.5
    stream = read_measurement(FILES / "perftest-write-bw.txt", "bytes,-,-,MiB/s")
    assert (stream.windowed, round(stream.peak_mbps)) == (True, 96000)
    with pytest.raises(InputError, match="--columns names"):
        read_measurement(FILES / "julia.csv", "bytes,us,ms")
