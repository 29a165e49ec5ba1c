"""Holds both kernels to deliveries recorded under OMNeT++. After a change of model: make fingerprints."""

import pytest

from omnetpp_support import fingerprints
from omnetpp_support.cases import CASES
from omnetpp_support.kernels import run_embedded, run_omnetpp


@pytest.mark.parametrize("case", CASES)
def test_the_embedded_kernel_delivers_as_recorded(case, tmp_path):
    assert fingerprints.measure(case, run_embedded, tmp_path) == fingerprints.recorded(case)


@pytest.mark.omnetpp
@pytest.mark.parametrize("case", CASES)
def test_omnetpp_delivers_as_recorded(case, tmp_path):
    assert fingerprints.measure(case, run_omnetpp, tmp_path) == fingerprints.recorded(case)
