"""A network may be larger than a real subnet, and the user is told."""

from dataclasses import replace

import pytest

from cowsim.cluster.fabrics.infiniband import Infiniband
from cowsim.topology import load_topology


@pytest.mark.parametrize(("lids", "warned"), [(49_151, False), (49_152, True)])
def test_more_lids_than_a_subnet_has_earn_a_warning(caplog, lids, warned):
    network = load_topology("full:1")
    Infiniband({}, replace(network, switches=network.switches * (lids - len(network.host_links))))
    assert (f"needs {lids:,} LIDs, more than the 49,151" in caplog.text) == warned
