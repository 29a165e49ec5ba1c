"""Every host configuration gives the same scalars under OMNeT++ as on the embedded kernel."""

import pytest
from pandas.testing import assert_series_equal

from cowsim.kernels import Kernel
from cowsim.studies.hosts.measures import job, netpipe_job
from hosts.host_support import run_jobs
from support import cowsim

pytestmark = pytest.mark.omnetpp

SMALL = "**.largestSize = 32KiB"
FEW = "**.messages = 5"
JOBS = {
    "gamma": [
        *(
            netpipe_job("gamma", config, SMALL)
            for config in ("Gamma", "GammaIp", "GammaStreams", "GammaIpStreams")
        ),
        netpipe_job("gamma", "GammaNicSweep", "**.rounds = 10", runs="$nics == 9"),
        netpipe_job("gamma", "GammaFnnBusy", "**.rounds = 1"),
    ],
    "elan4": [
        netpipe_job("elan4", "Elan4", SMALL),
        job("elan4", "Elan4Get", SMALL),
        *(job("elan4", config, runs="$batch == 32") for config in ("Elan4Batches", "Elan4OneRead")),
    ],
    "multiedge": [
        netpipe_job("multiedge", "MultiEdge", SMALL),
        job("multiedge", "MultiEdgeLinks", FEW, runs="$links == 8"),
        *(job("multiedge", f"MultiEdge{name}", FEW) for name in ("OneWay", "Unequal", "Loaded", "Lossy")),
    ],
    "myrinet": [netpipe_job("netpipe-myrinet", config, SMALL) for config in ("Myrinet", "MyrinetFreeHosts")],
}


def all_scalars(jobs, kernel):
    results = run_jobs(jobs, kernel)
    rows = results.scalars.merge(results.runs[["run", "config", "number"]])
    return rows.set_index(["config", "number", "module", "name"])["value"].sort_index()


@pytest.mark.parametrize("name", JOBS)
def test_the_scalars_are_equal(name):
    embedded = all_scalars(JOBS[name], Kernel.EMBEDDED)
    assert not embedded.empty
    assert_series_equal(all_scalars(JOBS[name], Kernel.OMNETPP), embedded, rtol=1e-12, atol=0)


@pytest.mark.parametrize("command", [("netpipe", "myrinet"), ("pgping", "-b", 4)])
def test_the_commands_print_the_same(command):
    assert cowsim(*command, "--kernel", "omnetpp").stdout == cowsim(*command).stdout
