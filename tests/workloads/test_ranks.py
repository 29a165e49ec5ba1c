"""Ranks on hosts: MPI's rules, closed forms, and what the ranks share."""

import math

import pytest
from pytest import approx

import cowsim
from cowsim.errors import DeadlockError, InputError
from cowsim.workloads import Program, halo
from workloads.app_support import LATENCY, PLAIN, on_link, program, run, written

MACHINES = [{}, {"loggops": PLAIN}]
LARGE = 2**20


def idle(rank):
    pass


def alone(size):
    """A large message is announced and answered first."""
    return LATENCY + on_link(size) + (2 * (LATENCY + on_link(0)) if size > 65535 else 0)


def closed_forms(n, size):
    steps, block = round(math.log2(n)), size // n
    halves = sum(alone(size >> step) for step in range(1, steps + 1))
    return {
        "barrier:dissemination": steps * alone(size),
        "bcast:binomial": steps * alone(size),
        "bcast:binomial-at-once": steps * LATENCY + steps * (steps + 1) / 2 * on_link(size),
        # The last rank is a first child, and the one before it a second child all the way down.
        "bcast:binary": max(steps * alone(size), (steps - 1) * (alone(size) + on_link(size))),
        "bcast:scatter-allgather": halves + (n - 1) * alone(block),
        "reduce:linear": LATENCY + (n - 1) * on_link(size),
        "reduce:binomial": steps * alone(size),
        "reduce:rabenseifner": 2 * halves,
        "allreduce:ring": 2 * (n - 1) * alone(block),
        "allreduce:recursive-doubling": steps * alone(size),
        "allreduce:rabenseifner": 2 * halves,
        "allgather:ring": (n - 1) * alone(block),
        "allgather:recursive-doubling": halves,
        "allgather:bruck": halves,
        "reduce-scatter:ring": (n - 1) * alone(block),
        "reduce-scatter:recursive-halving": halves,
        "alltoall:linear": LATENCY + (n - 1) * on_link(block),
        "alltoall:pairwise": (n - 1) * alone(block),
        "alltoall:bruck": steps * alone(size // 2),
        "gather:linear": LATENCY + (n - 1) * on_link(block),
        "gather:binomial": halves,
        "scatter:linear": LATENCY + (n - 1) * on_link(block),
        "scatter:binomial": halves,
    }


def times_in_turn(names, ranks, size, folder):
    lines = [f'*.job[{job}].collective = "{name}"' for job, name in enumerate(names)]
    ini = (
        f"""[General]
        network = cowsim.networks.InfinibandCluster
        *.topology = "full:1"
        *.hostsPerSwitch = {max(ranks, 2)}
        *.monitor.typename = "DrainMonitor"
        *.host[*].typename = "ApplicationHost"
        *.host[*].app[0].typename = "RankApp"
        *.launcher.inTurn = true
        *.jobs = {len(names)}
        *.job[*].ranks = {ranks}
        *.job[*].bytes = {size}B
    """.replace("    ", "")
        + "\n".join(lines)
    )
    scalars = cowsim.run(written(folder, ini, "omnetpp.ini")).scalars
    return dict(zip(names, scalars.loc[scalars["name"] == "time", "value"], strict=True))


@pytest.mark.parametrize(("ranks", "size"), [(2, 64), (8, 2048), (32, 32768)])
def test_each_collective_takes_its_closed_form_on_an_idle_switch(ranks, size, tmp_path):
    forms = closed_forms(ranks, size)
    assert times_in_turn(forms, ranks, size, tmp_path) == approx(forms, rel=2e-4)


@pytest.mark.parametrize("ranks", [1, 3, 12, 33])
def test_any_number_of_ranks_takes_its_closed_form(ranks, tmp_path):
    size, up, down = 64 * ranks, math.ceil(math.log2(ranks)), int(math.log2(ranks))
    found = times_in_turn(closed_forms(2, 2), ranks, size, tmp_path)
    assert found["allreduce:ring"] == approx(2 * (ranks - 1) * alone(64), rel=2e-4)
    assert found["alltoall:pairwise"] == approx((ranks - 1) * alone(64), rel=2e-4)
    assert found["barrier:dissemination"] == approx(up * alone(size), rel=2e-4)
    assert down * alone(size) <= found["allreduce:recursive-doubling"] <= (down + 2) * alone(size) * 1.0002


def test_large_messages_shake_hands_and_a_reduction_takes_time():
    found = run(f"allreduce:ring:{4 * LARGE}", ranks=4, reduce_ns=0.5, iterations=2)
    path = {"computing": 6 * LARGE * 0.5e-9, "host_overhead": 0, "wire": 12 * alone(LARGE), "contention": 0}
    assert found["critical_path"] == approx(path, abs=1e-10)
    assert found["seconds"] == approx(sum(path.values()))


@pytest.mark.parametrize("machine", MACHINES)
def test_only_a_large_send_waits_for_its_receive(machine):
    def late(rank):
        rank.compute(0.01)
        rank.recv(rank.rank - 1)

    ends = run(program(lambda r: r.send(1, 1000), late, lambda r: r.send(3, LARGE), late), **machine)
    assert ends["rank_seconds"][0] < 1e-6
    assert 0.01 <= ends["rank_seconds"][2] < 0.0102


@pytest.mark.parametrize("machine", MACHINES)
def test_a_small_message_does_not_overtake_a_large_one(machine):
    def sender(rank):
        large = rank.isend(1, LARGE, tag=1)
        rank.wait(large, rank.isend(1, 8, tag=2))

    def receiver(rank):
        rank.recv(0, None)
        rank.recv(0, 2)

    assert run(program(sender, receiver), **machine)["unreceived_messages"] == 0


@pytest.mark.parametrize("machine", MACHINES)
def test_tags_sources_and_groups_choose_among_many_messages(machine):
    def sender(rank):
        for tag in range(300):
            rank.send(2, 8, tag)
        rank.send(2, 8, 0, group=[0, 1, 2])

    def receiver(rank):
        rank.recv(None, None, group=[0, 1, 2])
        rank.recv(None, None, group=[0, 1, 2])
        for tag in reversed(range(300)):
            rank.recv(1, tag)
            rank.recv(None, tag)

    assert run(program(sender, sender, receiver), **machine)["unreceived_messages"] == 0


def test_a_request_overlaps_computation():
    blocking, overlapped = (run(halo([2], LARGE, 1e-3, overlap=each))["seconds"] for each in (False, True))
    assert overlapped == approx(1e-3)
    assert blocking == approx(1e-3 + 2 * on_link(LARGE), rel=1e-3)


@pytest.mark.parametrize("host", ["gamma-ip", "elan4"])
def test_a_computation_does_not_hold_back_the_message_before_it(host):
    def sender(rank):
        rank.send(1, 20000)
        rank.compute(0.1)

    ends = run(program(sender, lambda rank: rank.recv(0)), host=host, fabric="infiniband")["rank_seconds"]
    assert ends[1] < 0.002
    assert 0.1 < ends[0] < 0.102


def test_ranks_share_the_cores_of_their_host():
    busy = Program(lambda rank: rank.compute(1e-3), 4)
    assert run(busy, ranks_per_host=4)["seconds"] == approx(1e-3)
    assert run(busy, ranks_per_host=4, cores=2)["critical_path"]["computing"] == approx(2e-3)
    inside = run("allreduce:ring:4096", ranks=4, ranks_per_host=4)
    assert (inside["rank_hosts"], inside["busiest_links"]) == ([0] * 4, [])


def test_uneven_blocks_and_subgroups_send_their_own_bytes():
    def body(rank):
        rank.alltoall([10 * rank.rank + to for to in range(3)])
        rank.scatter([1000, 2000, 4000], root=1)
        if rank.rank > 0:
            rank.bcast(10**5, root=2, group=[2, 1])

    assert run(Program(body, 3))["collective_bytes"] == (1 + 2 + 10 + 12 + 20 + 21) + 5000 + 10**5


@pytest.mark.parametrize("machine", MACHINES)
def test_ranks_that_wait_for_ever_are_named(machine):
    def exchange(rank):
        rank.send(1 - rank.rank, LARGE, tag=3)
        rank.recv(1 - rank.rank, 3)

    stuck = program(exchange, exchange, lambda r: r.irecv(4, 7), lambda r: r.barrier(group=[3, 4]), idle)
    with pytest.raises(DeadlockError) as raised:
        run(stuck, **machine)
    assert str(raised.value).splitlines() == [
        "deadlock among the ranks: 4 of 5 can never go on",
        "  rank 0 waits for rank 1 to receive its message with tag 3",
        "  rank 1 waits for rank 0 to receive its message with tag 3",
        "  rank 2 waits for a message from rank 4 with tag 7, but that rank has ended",
        "  rank 3 waits for a message from rank 4 in barrier:dissemination, but that rank has ended",
    ]


@pytest.mark.parametrize("machine", MACHINES)
def test_a_message_that_is_never_received_is_a_warning(machine, caplog):
    found = run(program(lambda r: r.send(2, 8, 5), lambda r: r.send(2, LARGE), idle), **machine)
    assert found["unreceived_messages"] == 2
    assert "2 messages are never received, such as one from rank 0 to rank 2 with tag 5" in caplog.text


def test_jobs_that_share_a_cable_take_twice_as_long(tmp_path):
    stream = program(lambda rank: rank.send(1, 4 * LARGE), lambda rank: rank.recv(0))
    shared, apart = (
        run([stream, stream], "full:2", placement=written(tmp_path, hosts, "hosts.txt"))
        for hosts in ("0\n4\n1\n5\n", "0\n4\n5\n1\n")
    )
    assert [job["slowdown"] for job in shared["jobs"]] == approx([2, 2], rel=0.01)
    assert [job["slowdown"] for job in apart["jobs"]] == approx([1, 1], rel=0.01)
    assert shared["critical_path"]["contention"] == approx(shared["seconds"] / 2, rel=0.02)
    busiest = shared["busiest_links"][0]
    assert (busiest["from"], busiest["to"], busiest["busy"]) == ("switch 0", "switch 1", approx(1, rel=0.01))


def test_background_traffic_slows_a_job_even_past_saturation():
    light, heavy = (
        run("allreduce:ring:65536", "ring:4", ranks=8, background=load) for load in ("5%", "100%")
    )
    assert light["jobs"][0]["alone_seconds"] == heavy["jobs"][0]["alone_seconds"]
    assert 1 < light["slowdown"] < 1.5 < heavy["slowdown"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda rank: rank.send(2, 8), "the destination must be"),
        (lambda rank: rank.send(1, 1.5), "the bytes must be"),
        (lambda rank: rank.compute(math.nan), "a computation must take"),
        (lambda rank: rank.wait(1), "a request must be"),
        (lambda rank: rank.barrier(group=[1]), "rank 0 is not among"),
        (lambda rank: rank.alltoall([1]), "a size for each"),
    ],
)
def test_a_program_with_a_bad_call_is_refused(body, cause):
    with pytest.raises(InputError, match=f"program, rank 0: .*{cause}"):
        run(Program(body, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rank 0\ncompute 5\n", "3: the file is cut off"),
        ("rank 0\nsend 1 0 0 8\nend\n", "3: the peer must be"),
        ("rank 0\nbcast 8 0 1\nend\n", "3: the group must be"),
        ("rank 0\nteleport 8 0 0\nend\n", "3: there is no call 'teleport'"),
        ("end\n", "2: rank 0 is missing"),
    ],
)
def test_the_models_refuse_a_bad_file_of_calls(text, cause, tmp_path):
    with pytest.raises(InputError, match=f"bad.calls:{cause}"):
        run(written(tmp_path, f"cowsim-calls 1 1\n{text}", "bad.calls"), loggops=PLAIN)
