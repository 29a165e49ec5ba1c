"""The host studies do not depend on the order of simultaneous events."""

import pytest

from cowsim.studies.hosts.measures import job, netpipe_job
from hosts.host_support import shuffled_scalars

SMALL = "**.largestSize = 16KiB"
FEW = "**.messages = 3"
JOBS = [
    netpipe_job("gamma", "GammaStreams", SMALL),
    netpipe_job("gamma", "GammaIpStreams", SMALL),
    netpipe_job("gamma", "GammaNicSweep", "**.rounds = 10", runs="$nics == 9"),
    netpipe_job("gamma", "GammaFnnBusy", "**.rounds = 1"),
    job("elan4", "Elan4Batches", runs="$batch == 32"),
    job("multiedge", "MultiEdgeLinks", FEW, runs="$links == 8 && $copies == 1 && $polling == false"),
    job("multiedge", "MultiEdgeLossy", FEW, runs="$loss == 0.1"),
    netpipe_job("netpipe-myrinet", "Myrinet", SMALL, "*.host[1].app[0].peer = 0"),
]


@pytest.mark.parametrize("study", JOBS, ids=lambda study: study.config)
def test_shuffled_ties_change_no_scalar(study):
    plain, *shuffled = shuffled_scalars(study, seeds=(1, 2, 3))
    assert plain
    assert shuffled == [plain] * 3
