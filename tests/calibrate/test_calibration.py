"""The fit against curves whose constants are known, and the profile on the kernels."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from calibrate import benchmark_files as made
from cowsim.calibrate import Measurement, calibrate, read_measurement
from cowsim.calibrate.fit import LEAST_BYTE_TIME, fit_segments
from cowsim.calibrate.plot import calibration_figure
from cowsim.campaign import Job, run_campaign
from cowsim.errors import InputError
from cowsim.kernels import Kernel
from cowsim.netpipe import Row, find_profile, run_profile
from cowsim.resultfile import ResultFile
from support import CORPUS, cowsim, cowsim_json


def measured(rows, windowed=False):
    return Measurement(Path("made.out"), "made up", tuple(Row(*row) for row in rows), windowed)


@pytest.fixture(scope="module")
def known():
    return calibrate(measured(made.rows(made.TRIPLETS)))


@pytest.fixture
def profile(known, tmp_path):
    path = tmp_path / "my cluster.ini"
    path.write_text(known.profile)
    return path


def test_known_constants_come_back(known):
    eager, rendezvous = known.protocols
    # 50 ns of each fixed time is the cable's.
    assert eager == pytest.approx((0, (10e-6 - 50e-9) / 2, 1e-9), abs=1e-14)
    assert rendezvous == pytest.approx((12286, (40e-6 - 50e-9) / 2, 0.25e-9), abs=1e-14)
    assert known.link_mbps == pytest.approx(32000)
    assert known.caveats == {}
    assert known.error_percent(100) < 0.01


def test_alternate_sizes_are_fitted_and_a_triplet_stays_together(known):
    fitted = [point.measured.bytes for point in known.points if point.fitted]
    assert fitted[:10] == [1, 3, 6, 12, 21, 24, 27, 45, 48, 51]
    assert all(point.fitted != point.held_out for point in known.points)


def test_held_out_rows_do_not_reach_the_fit(known):
    rows = [(p.measured.bytes, p.measured.seconds * (1.25 if p.held_out else 1)) for p in known.points]
    spoiled = calibrate(measured(rows))
    assert spoiled.protocols == known.protocols
    assert spoiled.error_percent(50) == pytest.approx(20, abs=0.01)


def test_all_sizes_leaves_no_error_to_report():
    calibration = calibrate(measured(made.rows()), all_sizes=True)
    assert calibration.fit.gaps == [(8192, 16384)]
    assert calibration.error_percent(50) is None


def fit_of(rows):
    return fit_segments([Row(*row) for row in rows], range(len(rows)), 50e-9)


def test_at_most_three_switch_points_and_none_for_noise():
    stairs = made.rows(time=lambda size: 1e-6 * 3 ** (size.bit_length() // 3))
    assert len(fit_of(stairs).gaps) == 3
    noise = random.Random(1)
    assert fit_of(made.rows(time=lambda size: (5e-6 + 1e-9 * size) * noise.gauss(1, 0.01))).gaps == []


def test_a_knee_is_placed_where_the_lines_cross():
    fit = fit_of(made.rows(time=lambda size: min(1e-6 + 1e-9 * size, 5.5e-6 + 0.1e-9 * size)))
    assert [segment.from_size for segment in fit.segments] == [0, 5000]


@pytest.mark.parametrize("seed", range(20))
def test_a_line_is_that_of_a_bounded_solver(seed):
    draw = random.Random(seed)
    rows = [(size, draw.uniform(1, 9) * 1e-6) for size in sorted(draw.sample(range(1, 99), 3))]
    terms = np.array([[1e-6 / time, 1e-6 * size / time] for size, time in rows])
    best = lsq_linear(terms, np.ones(3), ([0.05, LEAST_BYTE_TIME * 1e6], np.inf), method="bvls").x
    (segment,) = fit_of(rows).segments
    assert [segment.fixed * 1e6, segment.byte_time * 1e6] == pytest.approx(best, rel=1e-6)


def test_a_bandwidth_test_is_simulated_with_a_window_and_says_what_it_lacks(tmp_path, caplog):
    calibration = calibrate(measured(made.rows(time=lambda size: 0.2e-6 + 0.1e-9 * size), windowed=True))
    assert calibration.error_percent(100) < 0.01
    assert calibration.link_mbps == pytest.approx(80000)
    assert list(calibration.caveats) == ["latency"]
    path = tmp_path / "bw.ini"
    path.write_text(calibration.profile)
    find_profile(str(path))
    assert "Not determined: the latency" in caplog.text


def test_a_short_file_with_a_warm_up_says_what_it_lacks():
    calibration = calibrate(measured([(1, 90e-6), *made.rows([2, 3, 4, 6, 8, 12])]))
    assert calibration.measurement.latency_us == 90
    assert list(calibration.caveats) == ["bandwidth", "switch points"]
    assert calibration.link_mbps is None
    assert "warm-up" in calibration.remarks[0]
    assert calibration.error_percent(100) < 0.1


def test_a_single_large_size_determines_nothing():
    calibration = calibrate(measured(made.rows([4096])))
    assert list(calibration.caveats) == ["latency", "bandwidth", "switch points"]
    assert calibration.error_percent(50) is None
    assert abs(calibration.points[0].error_percent) < 0.01


def test_a_poor_fit_is_said_to_be_one(known):
    falling = calibrate(measured(made.rows(time=lambda size: 1e-3 / size**0.3)))
    assert "fits poorly" in falling.remarks[-1]
    assert not known.remarks


def test_too_much_to_simulate_is_refused():
    with pytest.raises(InputError, match="limit of 256 GiB"):
        calibrate(measured(made.rows(range(2**29, 2**29 + 300))))


def test_the_plot_lays_simulated_over_measured(known):
    curves = {line.get_label(): line for line in calibration_figure(known).axes[0].lines}
    assert list(curves["simulated"].get_ydata()) == [point.simulated.seconds * 1e6 for point in known.points]
    shown = [*curves["measured, fitted"].get_xdata(), *curves["measured, held out"].get_xdata()]
    assert sorted(shown) == made.TRIPLETS


def test_messages_travel_as_packets(profile, tmp_path):
    lines = ['**.sizes = "1 10000"', "**.rounds = 1", "**.warmupRounds = 0", "**.channel.delay = 7.05us"]
    campaign = run_campaign(
        [Job(profile, overrides=lines)], tmp_path / "out", Kernel.EMBEDDED, progress=False
    )
    run = ResultFile(campaign.files[0]).runs[0]
    assert run.scalars_of("node[0].transport.nic")["packetsSent"] == 1 + 3
    assert run.scalars_of("node[0].app[0]")["oneWayTime[10000]"] == pytest.approx(10e-6 + 10e-6 + 7e-6)


def test_a_slower_link_sets_the_pace(profile):
    (row,) = run_profile(find_profile(str(profile)), overrides=['**.sizes = "100000"', "**.datarate = 1Gbps"])
    assert row.seconds == pytest.approx(40e-6 + 800e-6)


def test_switch_points_must_rise(profile):
    with pytest.raises(InputError, match=r"fromSize.*must be above"):
        run_profile(find_profile(str(profile)), overrides=["**.protocol[1].fromSize = 0B"])


def test_a_measurement_is_not_taken_for_a_profile(tmp_path):
    (tmp_path / "np.out").write_text(made.netpipe3(made.rows()))
    with pytest.raises(InputError, match="cowsim calibrate FILE --out"):
        find_profile(str(tmp_path / "np.out"))


def test_from_a_file_to_netpipe(tmp_path):
    name = 'np "${x}" #1\udcff.out'
    (tmp_path / name).write_text(made.netpipe3(made.rows(made.TRIPLETS)))
    facts = cowsim_json("calibrate", name, "--out", "mine.ini", cwd=tmp_path)
    assert (facts["rows"], facts["latency_us"], facts["switch_points"]) == (len(made.TRIPLETS), 10, [12286])
    assert facts["peak_mbps"] == pytest.approx(8 * 3145731 / made.two_protocols(3145731) / 1e6, rel=1e-4)
    assert facts["median_error_percent"] < 0.1
    assert (tmp_path / "mine.png").read_bytes().startswith(b"\x89PNG")
    curve = cowsim_json("netpipe", "mine.ini", cwd=tmp_path)
    assert [row["bytes"] for row in curve] == made.TRIPLETS
    assert [row["seconds"] for row in curve] == pytest.approx(
        list(map(made.two_protocols, made.TRIPLETS)), 1e-3
    )


def test_a_refusal_loses_no_file(tmp_path):
    text = made.imb(made.rows(), "Bcast")
    (tmp_path / "imb.out").write_text(text)
    (tmp_path / "old.ini").write_text("old")
    done = cowsim("calibrate", "imb.out", "--out", "old.ini", cwd=tmp_path, status=2)
    assert "imb.out:2: IMB Bcast is a collective benchmark" in done.stderr
    assert "already uses" in cowsim("calibrate", "imb.out", "--out", "imb.out", cwd=tmp_path, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"imb.out": text, "old.ini": "old"}


def test_a_profile_that_cannot_be_written_keeps_the_earlier_plot(tmp_path):
    (tmp_path / "np.out").write_text(made.netpipe3(made.rows()))
    (tmp_path / "old.svg").write_text("old")
    cowsim("calibrate", "np.out", "--out", "np.out/mine.ini", "--plot", "old.svg", cwd=tmp_path, status=2)
    assert (tmp_path / "old.svg").read_text() == "old"


def test_a_link_to_itself_is_bad_input(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert "loop: cannot read" in cowsim("calibrate", "loop", cwd=tmp_path, status=2).stderr


@pytest.mark.omnetpp
def test_both_kernels_agree(profile):
    chosen = find_profile(str(profile))
    assert run_profile(chosen, Kernel.OMNETPP) == run_profile(chosen, Kernel.EMBEDDED)
    bandwidth = measured(made.rows(made.POWERS[:18]), windowed=True)
    assert calibrate(bandwidth, Kernel.OMNETPP).points == calibrate(bandwidth).points


INDEX = CORPUS / "measurements.csv"
FACTS = list(csv.DictReader(INDEX.read_text().splitlines())) if INDEX.exists() else []


@pytest.mark.corpus
@pytest.mark.parametrize("row", FACTS, ids=lambda row: row["file"])
def test_real_files(row):
    facts = calibrate(read_measurement(CORPUS / row["file"])).as_dict()
    assert facts["rows"] == int(row["rows"])
    assert facts["latency_us"] == (float(row["latency_us"]) if row["latency_us"] else None)
    assert facts["peak_mbps"] == pytest.approx(float(row["peak_mbps"]), abs=0.005)
    assert len(facts["switch_points"]) <= 3
    assert facts["median_error_percent"] < 10
    assert facts["p90_error_percent"] < 20
    assert bool(facts["not_determined"]) == (not row["latency_us"] or "truncated" in row["file"])
