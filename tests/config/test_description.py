"""A described run, written as ini and read back."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cowsim
from cowsim.campaign import write_jobs
from cowsim.cluster.fabrics import FABRICS
from cowsim.cluster.fabrics.myrinet import Myrinet
from cowsim.errors import InputError
from cowsim.ini.description import Quantity, Remarked, RunDescription, Verbatim
from cowsim.ini.reading import load_ini, parse_overrides
from cowsim.ini.writing import ini_lines, ini_text, ini_value
from cowsim.ned.constants import constant

RING = RunDescription(network="cowsim.networks.Cluster", topology="ring:4")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (True, "true"),
        (0, "0"),
        (np.float64(0.1), "0.1"),
        (Quantity(64, "KiB"), "64KiB"),
        ("${a}", r'"\x24{a}"'),
        (Path("/a b"), '"/a b"'),
        (Verbatim("${a}"), "${a}"),
        (Remarked(1, "a\nb = 2\\"), "1  # a b = 2\\ #"),
    ],
)
def test_values(value, text):
    assert ini_value(value) == text


@given(st.text())
def test_text_stays_text(text):
    (entry,) = parse_overrides(ini_lines({"**.name": text, "**.absent": None}))
    assert constant(entry.value) == text


def test_the_earlier_layer_wins_and_a_key_is_written_once():
    run = replace(RING, workload={"**.a": 1, "**.b": None}, fabric={"**.b": 2, "**.a": 3}, seed=0)
    assert ini_text({"General": run}).split("\n") == [
        "[General]",
        "**.a = 1",
        "seed-set = 0",
        "**.b = 2",
        "network = cowsim.networks.Cluster",
        '*.topology = "ring:4"',
        "",
    ]


def test_shared_lines_are_written_once_and_keep_their_order(tmp_path):
    configs = {
        name: replace(RING, workload={"*.host[0].a": 0}, host={"**.a": number}, overrides=["**.b = 1"])
        for number, name in enumerate(("First", "Second"))
    }
    jobs = write_jobs(tmp_path / "runs.ini", configs)
    assert jobs[0].ini.read_text().count("ring:4") == 1
    for job in jobs:
        assert job.overrides == ("**.b = 1",)
        read = [f"{entry.key} = {entry.value}" for entry in load_ini(job.ini).entries(job.config)]
        assert read == ini_lines(configs[job.config].assignments())


def test_a_fabric_is_one_class_and_refuses_the_options_of_others(monkeypatch):
    class Slow(Myrinet):
        own_options = ()

        def hardware(self):
            return {"**.channel.delay": Quantity(1, "us")}

    def latency(**options):
        return cowsim.simulate("ring:4", load=0.001, messages=200, **options).latency_ns[0]

    monkeypatch.setitem(FABRICS, "slow", Slow)
    assert latency(fabric="Slow") == latency(cable_cycles=160) > latency(fabric="myrinet") + 2000
    with pytest.raises(InputError, match=r"--stop: this is an option of --fabric myrinet, and .* is slow"):
        latency(fabric="slow", stop=60)
    with pytest.raises(InputError, match="--fabric: there is no fabric 'token ring'"):
        latency(fabric="token ring")
