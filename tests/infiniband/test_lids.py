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


def test_a_dragonfly_past_the_lids_is_simulated_but_gets_no_lfts(cli, monkeypatch, tmp_path):
    """The benchmark runs the same on dragonfly:16:24:12. Here 72 hosts and 36 switches are one too many."""
    for module in ("cowsim.cluster.fabrics.infiniband", "cowsim.subnet.exporting"):
        monkeypatch.setattr(f"{module}.LAST_LID", 107)
    network = "dragonfly:2:4:2 --fabric infiniband --routing MIN"
    done = cli(f"simulate {network} --load 10% --bytes 4096 --messages 1000 --json")
    assert "needs 108 LIDs, more than the 107" in done.err
    assert done.json["delivered"] == 1000
    assert done.json["accepted_gbps"] == pytest.approx(10, rel=0.1)
    assert "needs 108 LIDs" in cli(f"routes {network} --out routes.lfts", status=2).err.partition("--out")[2]
    assert not list(tmp_path.iterdir())
