"""The GAMMA study, against the slides."""

import re
from itertools import combinations
from statistics import median

import pytest
from pytest import approx

from cowsim.studies.hosts.gamma_growth import message_rates
from cowsim.studies.hosts.measures import cpu_percent, values
from hosts.host_support import data_file, microseconds, quick_study
from support import ROOT

# The slides' other column, which the study does not use.
SLIDES_MBPS = [
    4576.97, 4410.98, 4808.78, 4949.95, 4927.55, 4966.26, 5035.23, 4993.62, 5110.70, 5165.47, 5143.19,
    5094.44, 5526.62, 5042.57, 4975.27, 4832.97, 5263.84, 4919.98, 4730.13, 4926.60, 4559.99, 4800.65,
    4964.35,
]  # fmt: skip


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return quick_study("gamma", tmp_path_factory.mktemp("gamma"))


@pytest.fixture
def results(study):
    return study[0]


def test_latency_and_cpu_use(results):
    assert microseconds(results, "Gamma")[1] == approx(5.8, abs=0.05)
    assert cpu_percent(results, "GammaStreams") == approx(5, abs=0.1)


def test_the_23_rows_come_from_16_streams_at_once(results):
    assert values(results, "streams", "GammaStreams").to_list() == [16]
    rates = [16 * 8 * size / time for size, time in microseconds(results, "GammaStreams").items()]
    errors = [abs(rate / published - 1) for rate, published in zip(rates, SLIDES_MBPS, strict=True)]
    assert median(errors) < 0.035
    assert values(results, "busUse", "GammaStreams").min() > 0.99


def test_the_report_marks_the_fitted_rows_and_copies_them_rightly(study):
    rows = data_file(study[1], "hosts.csv").iloc[2:]
    sizes = rows["quantity"].str.removesuffix(" B").astype(int)
    assert (16 * 8 * sizes / rows["published"]).to_list() == approx(SLIDES_MBPS, rel=1e-4)
    assert rows["fitted"].sum() == 11
    assert rows["error_percent"][~rows["fitted"]].abs().median() < 3.5
    assert [claim.holds for claim in study[1].claims] == [True] * 6


@pytest.mark.parametrize("suffix", ["", "Streams"])
def test_gamma_beats_ip_at_every_size_and_in_cpu_use(results, suffix):
    gamma, ip = microseconds(results, f"Gamma{suffix}"), microseconds(results, f"GammaIp{suffix}")
    assert gamma.keys() == ip.keys()
    assert all(gamma[size] < ip[size] for size in gamma)
    assert cpu_percent(results, f"Gamma{suffix}") < cpu_percent(results, f"GammaIp{suffix}") / 2


def test_more_nics_gain_little_after_8_and_lose_after_10_by_the_named_mechanism(results):
    rates, control = message_rates(results, "GammaNicSweep"), message_rates(results, "GammaNicSweepControl")
    assert rates[8] > 1.08 * rates[6]
    assert rates[8] < rates[10] < 1.03 * rates[8]
    assert rates[16] < 0.95 * rates[10]
    assert control[16] >= control[10]


def test_the_plan_is_a_flat_neighborhood_of_64_nodes():
    cables = re.findall(r"link h(\d+):\d+ s(\d+):", (ROOT / "simulations/gamma/plan.wiring").read_text())
    switches = [{switch for host, switch in cables if host == node} for node in dict(cables)]
    assert len(switches) == 64
    assert max(map(len, switches)) <= 7
    assert all(a & b for a, b in combinations(switches, 2))


def test_one_switch_at_most_doubles_the_latency(results):
    direct, switched = microseconds(results, "Gamma"), microseconds(results, "GammaFnn")
    assert switched[1] - direct[1] == approx(72 * 0.008 + 0.05 + 3, abs=1e-3)
    assert all(switched[size] < 2 * direct[size] for size in direct)


def test_the_plan_carries_256_processors_and_ip(results):
    assert values(results, "streams", "GammaFnnBusy").to_list() == [256]
    assert microseconds(results, "GammaFnnBusy")[1] < 2 * 5.8
    assert values(results, "bytesReceived", "GammaFnnBusy").sum() >= 64 * 1024
