"""Fitting the constants again."""

import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.studies.hosts.fits import FITS, find_fit
from cowsim.studies.hosts.fitting import refit
from support import cowsim_json


def test_a_fit_from_far_away_finds_the_shipped_constants():
    far = ["--set", "**.transport.readLatency = 3us", "--set", "**.transport.latency = 30ns"]
    found = cowsim_json("refit", "elan4", *far)["constants"]
    assert float(found["**.transport.readLatency"].removesuffix("us")) == approx(1.48, rel=0.01)
    assert float(found["**.transport.latency"].removesuffix("ns")) == approx(91.2, rel=0.02)


@pytest.mark.parametrize("name", FITS)
def test_each_constant_is_a_line_of_its_ini_file(name):
    lines = "".join(ini.read_text() for ini in FITS[name].jobs[0].ini.parent.glob("*.ini"))
    assert f"cowsim refit {name}" in lines
    for constant in FITS[name].constants:
        assert f"\n{constant.key} = " in lines


@pytest.mark.parametrize("guess", ["0us", "1480ns", "1us + 1us"])
def test_a_first_guess_that_cannot_be_scaled_is_refused(guess):
    with pytest.raises(InputError, match="must start above 0 and in us"):
        refit(FITS["elan4"], [f"**.transport.readLatency = {guess}"])


def test_settings_that_leave_out_a_published_point_are_refused():
    with pytest.raises(InputError, match="do not measure every published point"):
        refit(FITS["elan4"], ["sim-time-limit = 1us"])


def test_a_constant_that_a_setting_hides_is_not_passed_off_as_fitted():
    warnings = refit(FITS["netpipe-myrinet"], ["**.callCost = 3us", "**.largestSize = 256KiB"]).warnings
    assert any("callCost is not fitted" in warning for warning in warnings)
    assert any("misses a point by 4" in warning for warning in warnings)


def test_an_unknown_fit_lists_the_known_ones():
    with pytest.raises(InputError, match="gamma, elan4, multiedge"):
        find_fit("elan3")
