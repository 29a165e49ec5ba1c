"""`cowsim netpipe --on`, and what a transport reports on a fabric."""

from pathlib import Path

import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.netpipe import find_profile, run_profile
from cowsim.netpipe.hosts import host_model
from cowsim.netpipe.on_fabric import run_on
from hosts.host_support import scalars, simulate

CALIBRATED = str(Path(__file__).with_name("calibrated.ini"))
SIZES = '**.sizes = "1 1000 20000 65536"'


def seconds(curve):
    return [row.seconds for row in curve]


@pytest.mark.parametrize(
    ("profile", "fabric", "gbps"),
    [
        (None, "infiniband", None),
        ("myrinet", "myrinet", 1.28),
        ("gamma", "ethernet", 1),
        ("elan4", "infiniband", 10.4),
        (CALIBRATED, "infiniband", 8 * 4122 / 4096),
    ],
)
def test_a_profile_brings_its_fabric_and_rate(profile, fabric, gbps):
    host = host_model(profile)
    assert (host.fabric, host.gbps) == (fabric, approx(gbps))
    chosen = host.options({"fabric": "ethernet", "gbps": 25})
    assert (chosen["fabric"], chosen["gbps"]) == ("ethernet", 25)


def test_gm_on_one_myrinet_switch_is_its_own_profile():
    own = run_profile(find_profile("myrinet"), overrides=[SIZES])
    assert seconds(run_on("myrinet", options={"set": [SIZES]})) == seconds(own)


def test_gamma_on_one_ethernet_switch_takes_as_long_as_in_its_flat_neighborhood():
    own = run_profile(find_profile("gamma-fnn"), overrides=[SIZES, "**.nicCheckCost = 0s"])
    options = {"set": [SIZES, "**.nicCheckCost = 0s"], "routing_cycles": 3_000_000, "cable_cycles": 50_000}
    assert seconds(run_on("gamma-fnn", options=options))[:2] == approx(seconds(own)[:2], abs=1e-11)


@pytest.mark.parametrize("profile", ["elan4", CALIBRATED])
def test_a_switch_adds_only_its_own_time(profile):
    own = run_profile(find_profile(profile), overrides=[SIZES])
    switched = run_on(profile, options={"set": [SIZES]})
    added = [on - direct for on, direct in zip(seconds(switched), seconds(own), strict=True)]
    # A switch of 100 ns, a second cable, and InfiniBand's headers.
    assert added == approx([0.17e-6] * 4, abs=0.03e-6)


def test_each_further_ethernet_switch_stores_the_frame_once(cli):
    def latency(*between):
        return cli("netpipe gamma --on ring:8 --largest 1 --json --between", *between).json[0]["seconds"]

    assert latency(0, 12) - latency(0, 1) == approx(3 * (72 * 8e-9 + 49.2e-9 + 1e-6))


def test_the_profiles_sizes_hold_unless_largest_is_given(cli):
    assert cli(f"netpipe {CALIBRATED} --fabric myrinet --json").json[-1]["bytes"] == 65539
    assert cli(f"netpipe {CALIBRATED} --fabric myrinet --largest 4 --json").json[-1]["bytes"] == 4


def test_jumbo_frames_shrink_to_the_fabrics_with_a_warning(cli):
    assert (
        "lowered to the fabric's, 1500 B" in cli("netpipe multiedge --on full:1 --mtu 1500 --largest 1").err
    )
    assert not cli("netpipe multiedge --on full:1 --largest 1").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gamma --gbps 10", "--gbps: this needs a network"),
        ("gamma --between 0 1", "--between: this needs a network"),
        ("gamma --on ring:4 --between 0 16", "from 0 to 15"),
        ("gamma --on ring:4 --between 3 3", "two different hosts"),
        ("gamma --on ring:4 --failed-switches 3", "not a host that this one reaches"),
        ("gamma --on ring:4 --fabric token-ring", "there is no fabric"),
        ("fddi --on ring:4", "INET"),
    ],
)
def test_bad_choices_are_refused(cli, arguments, cause):
    assert cause in cli(f"netpipe {arguments}", status=2).err


def test_a_host_does_not_reach_another_kind_of_card():
    lines = """
        network = cowsim.networks.MyrinetPair
        *.host[0].app[0].peer = 1
        *.host[1].transport.typename = "ElanNic"
    """
    with pytest.raises(InputError, match="not a host that this one reaches"):
        simulate(lines)


def test_a_remote_get_crosses_a_fabric():
    lines = """
        network = cowsim.networks.InfinibandCluster
        *.topology = "ring:4"
        *.subnet.gbps = 10.4
        *.monitor.typename = "DrainMonitor"
        *.host[*].typename = "ApplicationHost"
        **.transport.typename = "ElanNic"
        **.app[*].typename = "GetPingApp"
        *.host[0].app[0].peer = ${peer=1,4}
    """
    near, far = scalars(simulate(lines), "getTime[4]")
    assert abs(far - near) == approx(2 * (100e-9 + 49.2e-9))


@pytest.mark.parametrize("profile", ["elan4", "gamma"])
def test_a_failure_is_outlasted_unless_it_cuts_a_host_off(cli, profile):
    line = f"netpipe {profile} --on ring:4 --fabric infiniband --between 0 4 --json"
    line += ' --set **.sizes="20000" --set **.warmupRounds=0 --set **.rounds=1 --reroute-after 1ms'
    assert 0.5e-3 < cli(line, "--fail", "0-1@10us").json[0]["seconds"] < 15e-3
    assert "gives up on host 4" in cli(line, "--fail", "0:0@10us", status=2).err
