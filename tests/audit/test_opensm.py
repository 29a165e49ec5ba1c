"""OpenSM loads our tables into an emulated fabric, and the switches then hold our routes."""

import numpy as np
import pytest

from audit.audit_support import channels_of
from audit.emulation import MISSING, emulated, net_file
from cowsim.routing.export import compute_forwarding
from cowsim.routing.subnet import traced
from cowsim.subnet.dumps import NO_PORT, read_tables
from cowsim.subnet.importing import load_tables


@pytest.mark.skipif(bool(MISSING), reason=f"test_opensm.py needs {', '.join(MISSING)}")
def test_opensm_loads_our_routes(cli, tmp_path):
    with emulated(tmp_path, net_file(channels_of("random:16:1").topology)) as run:
        run("opensm")
        (tmp_path / "fabric.txt").write_text(run("ibnetdiscover"))
        (tmp_path / "before.txt").write_text(run("dump_fts"))
        cli("routes fabric.txt --fabric infiniband --routing UPDN --out ours.lfts")
        run("opensm", "-R", "file", "-U", "ours.lfts")
        (tmp_path / "after.txt").write_text(run("dump_fts"))
    channels = channels_of(tmp_path / "fabric.txt")
    ours = traced(channels, compute_forwarding(channels.topology, "UPDN"))
    before, after = (load_tables(channels, tmp_path / name).tracing for name in ("before.txt", "after.txt"))
    assert np.array_equal(after.ports, ours.ports) and not np.array_equal(before.ports, ours.ports)
    assert after.unreachable_pairs == 0
    # The subnet manager must still reach every switch.
    for table in read_tables(tmp_path / "after.txt").switches.values():
        assert sum(port != NO_PORT for port in table.ports) == 16 + 64
