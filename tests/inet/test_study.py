"""`cowsim reproduce netpipe`, and its arithmetic."""

import pandas as pd
import pytest

from cowsim.netpipe import PROFILES, Row
from cowsim.studies.netpipe.comparison import _wirings
from cowsim.studies.netpipe.effects import dropouts
from cowsim.studies.netpipe.history import time_errors
from cowsim.studies.netpipe.runs import ON_INET, RAW_MYRINET, Measured
from cowsim.studies.netpipe.technologies import TECHNOLOGIES, Span
from support import cowsim_json


def test_an_error_is_taken_against_the_nearer_end_of_a_range():
    assert [Span(100, 200).error_percent(value) for value in (90, 150, 220)] == pytest.approx([-10, 0, 10])


def test_a_dropout_takes_over_twice_as_long_as_any_larger_block():
    curve = [Row(1, 1), Row(2, 9), Row(3, 8), Row(4, 3), Row(5, 2), Row(6, 50)]
    assert dropouts(curve) == [Row(2, 9), Row(3, 8)]


def test_a_published_point_is_compared_at_its_own_size():
    # 1,500 bytes in 1 ms, and 3,000 bytes, which are beyond the curve.
    points = pd.DataFrame({"seconds": [1e-3, 2e-3], "mbps": [12, 12]})
    errors = time_errors([Row(1000, 1e-3), Row(2000, 2e-3)], points)
    assert errors.to_numpy().tolist() == [pytest.approx([1500, 50])]


def test_wirings_are_compared_over_the_sizes_that_all_measured():
    measured = Measured.__new__(Measured)
    short = [Row(1, 1e-4), Row(1000, 1e-3)]
    measured.curves = {"GigabitEthernet": [*short, Row(8000, 2e-3)], "GigabitEthernetSwitch": short}
    (table,) = _wirings(measured)
    assert list(table.frame["Peak (Mbit/s)"]) == pytest.approx([8, 8])


def test_the_study_draws_the_profiles_of_the_command():
    studied = {(each.ini.name, each.config) for each in ON_INET}
    for each in TECHNOLOGIES[:-1]:
        assert (PROFILES[each.profile].ini, each.config) in studied
        assert PROFILES[each.profile].config == each.config


@pytest.mark.inet
def test_the_quick_study_runs_everything_and_its_claims_hold(tmp_path):
    outcome = cowsim_json("reproduce", "netpipe", "--quick", "-j", 1, "--out", tmp_path)
    (study,) = outcome["studies"]
    assert (study["not_run"], outcome["failed"]) == ([], [])
    assert [claim["holds"] for claim in study["claims"]] == [True] * 6, study["claims"]
    assert len(list(tmp_path.glob("figures/netpipe-*.png"))) == 7

    points = pd.read_csv(tmp_path / "netpipe.csv")
    assert set(points["config"]) == {each.config for each in (*ON_INET, *RAW_MYRINET)}
    # A hub passes bits on at once; a switch or a repeater first stores the shortest frame, of 576 bits.
    latency = points[points["bytes"] == 1].set_index("config")["seconds"] * 1e6
    for config, direct, more in [
        ("FastEthernetHub", "FastEthernetBackToBack", 0.05),
        ("FastEthernet", "FastEthernetBackToBack", 5.76 + 0.05),
        ("GigabitEthernet", "GigabitEthernetBackToBack", 0.576 + 0.05),
        ("GigabitEthernetSwitch", "GigabitEthernetBackToBack", 0.576 + 0.05),
    ]:
        assert latency[config] - latency[direct] == pytest.approx(more, rel=1e-3)
