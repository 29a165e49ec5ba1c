"""Switched Ethernet, against closed forms and a plain oracle."""

import csv
import io
import random
import re
from collections import Counter

import pytest
from pytest import approx

from cowsim.campaign import Job
from cowsim.errors import InputError
from ethernet.frame_oracle import deliveries
from hosts.host_support import scalar, scalars, shuffled_scalars, simulate
from support import REPLAY

CABLE = 49200
SWITCH = 1_000_000
CLUSTER = "network = cowsim.networks.EthernetCluster\n"
STREAMS = f"""{CLUSTER}
    *.monitor.typename = "DrainMonitor"
    *.host[*].typename = "ApplicationHost"
    **.app[*].typename = "StreamApp"
    *.subnet.gbps = 10
    **.app[*].messages = 1
"""
PAYLOAD_MBPS = 10000 * 1500 / 1538


def rows(text):
    return [tuple(map(int, row)) for row in list(csv.reader(io.StringIO(text)))[1:]]


def write_trace(folder, *lines):
    (folder / "trace.csv").write_text("\n".join(["cycle,source,destination,bytes,route", *lines, ""]))
    return folder / "trace.csv"


def test_a_frame_is_stored_at_each_switch_and_takes_each_links_rate(cli, tmp_path):
    (tmp_path / "links.csv").write_text("source,target,gbps\n0,1,1\n1,2,40\n")
    trace = write_trace(tmp_path, "0,0,8,1000,", "50000000,0,8,1,", "100000000,0,8,3000,")
    done = cli("replay links.csv", trace, "--fabric", "ethernet", "--gbps", 10)
    byte = 800 + 8000 + 200 + 800
    fixed = 4 * CABLE + 3 * SWITCH
    assert [end - start for _, start, end in rows(done.out)] == [
        fixed + 1026 * byte,
        fixed + 72 * byte,
        fixed + 1526 * byte + 1538 * 8000,  # the second frame follows the first over the slowest link
    ]


def test_the_story_names_each_switch_and_each_wait(cli, tmp_path):
    trace = write_trace(tmp_path, "0,0,4,1500,", "0,1,5,1500,")
    story = cli("replay full:2", trace, "--fabric", "ethernet", "--explain", 1).out
    assert "queued behind packet 0" in story
    assert f"after a wait of {1538 * 80} cycles" in story
    assert story.count("sends packet 1") == 2


def random_case(seed):
    """A line of switches with two hosts each, on ports 0 and 1. Port 2 leads left, and port 3 right."""
    draw = random.Random(seed)
    switches = draw.randint(1, 4)
    ends = [(("host", host), 0, ("switch", host // 2), host % 2) for host in range(2 * switches)]
    ends += [(("switch", at), 3, ("switch", at + 1), 2) for at in range(switches - 1)]
    # Round figures make ties common.
    cables = [(*end, draw.choice([1, 2, 8]), draw.choice([1000, 64000, 4000000])) for end in ends]
    messages = []
    for cycle in sorted(8000 * draw.choice([0, draw.randrange(20000)]) for _ in range(70)):
        source, destination = draw.sample(range(2 * switches), 2)
        hops = destination // 2 - source // 2
        route = [3 if hops > 0 else 2] * abs(hops) + [destination % 2]
        messages.append((cycle, source, destination, draw.choice([1, 46, 700, 1500, 1501, 6000]), route))
    return switches, cables, messages, draw.choice([13000, 20000]), draw.choice([0, 8000, SWITCH])


@pytest.mark.parametrize("pause", [False, True])
def test_random_traces_match_the_oracle_whatever_the_ties(tmp_path, pause):
    events = 0
    for seed in range(12):
        switches, cables, messages, buffer, delay = random_case(seed)
        lines = ["cowsim-wiring 1", *(f"switch s{at} ports=4" for at in range(switches))]
        lines += (f"host h{host}" for host in range(2 * switches))
        lines += (
            f"link {a[0][0]}{a[1]}:{a_port} s{b[1]}:{b_port} gbps={gbps} cycles={cycles}"
            for a, a_port, b, b_port, gbps, cycles in cables
        )
        (tmp_path / "net.wiring").write_text("\n".join(lines) + "\n")
        write_trace(
            tmp_path, *(f"{c},{s},{d},{size},{' '.join(map(str, way))}" for c, s, d, size, way in messages)
        )
        (tmp_path / "case.ini").write_text(
            f'[General]\n{CLUSTER}*.topology = "net.wiring"\n*.pause = {str(pause).lower()}\n'
            f"**.portBuffer = {buffer}B\n**.routingDelay = {delay}ps\n"
            '**.source.typename = "TraceSource"\n**.source.file = "trace.csv"\n'
            '*.monitor.typename = "DrainMonitor"\n*.monitor.deliveryFile = "out.csv"\n'
        )
        plain, shuffled = shuffled_scalars(Job(tmp_path / "case.ini"))
        expected, drops, pauses = deliveries(
            cables, [(c, s, n, way) for c, s, _, n, way in messages], buffer, delay, pause
        )
        assert plain == shuffled
        assert rows((tmp_path / "out.csv").read_text()) == expected, seed
        assert (
            plain["EthernetCluster.subnet", "framesDropped"],
            plain["EthernetCluster.subnet", "pausesSent"],
        ) == (drops, pauses)
        assert (drops if pause else pauses) == 0
        events += drops + pauses
    assert events > 50


def test_an_empty_network_blocks_nothing(cli):
    point = cli("simulate torus:4x4 --fabric ethernet --bytes 4000 --load 0.0001 --messages 200 --json").json
    assert point["blocking_ns"] == approx(0, abs=1)
    assert point["frames_dropped"] == point["pauses"] == 0


@pytest.mark.parametrize("pause", ["false", "true"])
def test_an_incast_shares_the_link_and_stays_within_the_buffers(pause):
    incast = '*.topology = "full:1"\n*.host[1..3].app[0].peer = 0\n**.messageSize = 1500000B'
    results = simulate(f"{STREAMS}{incast}\n**.portBuffer = 32KiB\n*.pause = {pause}")
    assert scalar(results, "bytesReceived", "host[0]") == 4_500_000
    assert scalar(results, "throughput") == approx(PAYLOAD_MBPS, rel=0.002 if pause == "true" else 0.05)
    assert 24000 < scalar(results, "peakBuffer") <= 32768
    dropped, paused = scalar(results, "framesDropped"), scalar(results, "pausesSent")
    assert (dropped > 0, paused > 0) == (pause == "false", pause == "true")
    assert dropped == scalar(results, "drops:count") == sum(scalars(results, "packetsResent"))
    assert paused == scalar(results, "pauses:count")


def routes_taken(tmp_path, lines):
    simulate(f'{lines}\n*.monitor.recordFile = "{tmp_path / "record.csv"}"')
    with (tmp_path / "record.csv").open() as record:
        return list(csv.DictReader(record))


def test_ecmp_keeps_a_flow_on_one_path_and_spreads_the_flows(tmp_path):
    taken = routes_taken(
        tmp_path,
        f"""{STREAMS}*.topology = "clos:2:4:1"
        **.messageSize = 3000B
        *.host[*].processes = 200\n*.host[0].app[*].peer = 1""",
    )
    paths = [row["route"] for row in taken]
    assert paths[::2] == paths[1::2]
    spines = Counter(paths[::2])
    assert len(spines) == 4
    assert all(30 < flows < 70 for flows in spines.values())


def test_ecmp_takes_shortest_paths_unless_pause_could_deadlock_them(cli):
    def routes(topology, *more):
        return cli(f"routes {topology} --fabric ethernet --json", *more)

    dropping, pausing, tree = routes("ring:8"), routes("ring:8", "--pause"), routes("clos:4:2:2", "--pause")
    assert (dropping.json["minimal_fraction"], dropping.json["deadlock_free"]) == (1, False)
    assert pausing.json["minimal_fraction"] < 1
    assert pausing.json["deadlock_free"]
    assert pausing.json["mean_hops"] == approx(cli("routes ring:8 --routing UD --json").json["mean_hops"])
    assert "keeps to up*/down*" in pausing.err
    assert (tree.json["minimal_fraction"], tree.json["deadlock_free"], tree.err) == (1, True, "")


def test_cyclic_routes_deadlock_only_with_pause(cli, tmp_path):
    case = REPLAY / "deadlock"
    trace = tmp_path / "long.csv"
    trace.write_text((case / "packets.csv").read_text().replace(",512,", ",1000000,"))
    line = f"replay {case / 'links.txt'} {trace} --fabric ethernet --port-buffer 16KiB"
    assert "dropped frames" in cli(line).err
    assert cli(line, "--pause", status=3).err.count(" -> switch") == 5
    ini = f"""{CLUSTER}*.topology = "{case / "links.txt"}"\n*.pause = true
        **.source.typename = "TraceSource"\n**.source.file = "{trace}" """
    with pytest.raises(InputError, match="the routes can deadlock"):
        simulate(ini)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--fabric ethernet --routing UD_ITB", "Ethernet lacks"),
        ("--fabric ethernet --port-buffer 1000", "--port-buffer: .* needs 1518 B"),
        ("--fabric ethernet --port-buffer 4000 --pause", "what arrives after a PAUSE"),
        ("--fabric ethernet --mtu 10", "--mtu: "),
        ("--fabric ethernet --lanes 2", "an option of --fabric infiniband"),
        ("--pause", "an option of --fabric ethernet"),
    ],
)
def test_what_ethernet_cannot_do_is_refused(cli, options, cause):
    assert re.search(cause, cli(f"simulate ring:4 {options}", status=2).err)


@pytest.mark.parametrize("transport", ["IdealTransport", "GammaStack"])
def test_a_host_with_two_ports_fills_both(transport):
    links = "".join(f"link h{host}:{rail} s{rail}:{host}\n" for host in (0, 1) for rail in (0, 1))
    rails = (
        f"cowsim-wiring 1\nswitch s0 ports=2\nswitch s1 ports=2\nhost h0 ports=2\nhost h1 ports=2\n{links}"
    )
    lines = f"""{STREAMS}*.topology = "net.wiring"
        **.transport.typename = "{transport}"
        *.host[0].app[0].peer = 1
        **.messageSize = 3000000B"""
    assert scalar(simulate(lines, rails), "throughput") == approx(2 * PAYLOAD_MBPS, rel=0.02)


@pytest.mark.omnetpp
@pytest.mark.parametrize("pause", ["", "--pause"])
def test_an_overload_is_the_same_under_omnetpp(cli, pause):
    line = f"simulate clos:2:2:3 --fabric ethernet --bytes 4000 --load 95% --port-buffer 8KiB {pause}"
    line += " --messages 500 --set *.monitor.warmupFactor=50 --json"
    embedded, omnetpp = cli(line).json, cli(line, "--kernel", "omnetpp").json
    assert embedded["pauses" if pause else "frames_dropped"] > 0
    assert {**omnetpp, "kernel": ""} == {**embedded, "kernel": ""}


def test_a_resent_frame_passes_the_hosts_queue():
    lines = f"""
        *.topology = "full:1"
        *.host[1..2].app[0].peer = 0
        *.host[1..2].app[0].messages = 1000
        **.messageSize = 15000B
        **.portBuffer = 16KiB
        **.resendDelay = 5us
        sim-time-limit = 2ms
        {STREAMS}"""
    results = simulate(lines)
    assert scalar(results, "framesDropped") > 1000
    # The link stays full, and little of what it has brought waits for a gap to be filled.
    assert scalar(results, "bytesReceived", "host[0]") == approx(PAYLOAD_MBPS / 8 * 2000, rel=0.2)


def test_lost_messages_are_counted_and_not_taken_for_queues(cli, tmp_path):
    (tmp_path / "flows.csv").write_text(
        "source,destination,rate,size,stop\n0,2,80Gbps,3000,30us\n1,2,80Gbps,3000,30us\n"
    )
    line = "simulate full:1 --fabric ethernet --port-buffer 32KiB"
    point = cli(line, "--flows", "flows.csv", "--set", "**.paced=true", "--json").json
    assert point["delivered"] + point["dropped"] == 2 * 30_000 * 10 // 3000
    assert 0 < point["dropped"] <= point["frames_dropped"]
    text = cli("simulate ring:4 --fabric ethernet --port-buffer 16KiB --load 90% --messages 1000").out
    assert ("saturated" in text, "lose messages" in text, "queues grow" in text) == (True, True, False)
