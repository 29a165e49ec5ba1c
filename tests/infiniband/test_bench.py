"""That the comparison with htsim runs and counts right. It is not timed here."""

import shutil
from pathlib import Path

import pytest
from bench import htsim
from bench.contest import Median

from cowsim.errors import CowsimError
from cowsim.topology import load_topology


def test_the_network_is_a_fat_tree_of_128_hosts_and_the_flows_a_permutation(tmp_path):
    (tmp_path / "tree").write_text(htsim.fat_tree())
    facts = load_topology(tmp_path / "tree").facts()
    assert [facts[key] for key in ("switches", "links", "hosts", "diameter")] == [80, 256, 128, 4]
    sources, destinations = zip(*htsim.flows(), strict=True)
    assert list(sources) == sorted(destinations) == list(range(128))


def test_our_packets_are_counted(tmp_path):
    assert htsim.run_infiniband(3, tmp_path).messages == 3 * 128


@pytest.mark.skipif(not shutil.which("htsim_roce"), reason="htsim_roce is not on the PATH")
def test_htsim_sends_the_same_packets(tmp_path):
    assert htsim.run_htsim(Path(shutil.which("htsim_roce")), 3, tmp_path).messages == 3 * 128


def test_flows_that_htsim_leaves_unfinished_are_noticed():
    line = "Flow Roce_8_32 3004 finished at 1999.91 total bytes 8192\n"
    assert htsim.packets_in(line * 128) == 256
    with pytest.raises(CowsimError, match="127 of 128"):
        htsim.packets_in(line * 127)


def test_the_ratio_is_of_rates():
    table = htsim.packet_table({"cowsim replay": Median(100, 1, 0, 0, 0), "htsim": Median(100, 8, 0, 0, 0)})
    assert list(table.columns[-1].cells) == ["8", "1"]
