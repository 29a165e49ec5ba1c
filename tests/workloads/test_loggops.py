"""LogGOPS against LogGOPSim's times, and against a plain model of its rules."""

import heapq
import itertools
import random

import pytest
from pytest import approx

import cowsim
from cowsim.errors import InputError
from workloads.app_support import CASES, SWEEP3D, nanoseconds, needs_sweep3d, rows_of, run, written

EXPECTED = rows_of(CASES / "goal" / "expected.csv")
FAULTY = "own_cpu_nic_8.goal"


def constants(row):
    return ",".join(row[name] for name in "LogGOS")


@pytest.mark.parametrize("machine", sorted({constants(row) for row in EXPECTED}))
def test_every_rank_ends_when_it_does_in_loggopsim(machine):
    rows = [row for row in EXPECTED if constants(row) == machine]
    found = run([CASES / "goal" / row["file"] for row in rows], loggops=machine)
    ends = iter(nanoseconds(found))
    for row, job in zip(rows, found["jobs"], strict=True):
        # LogGOPSim starts a calc of 40 us on a second cpu before the one that it requires has ended.
        late = 40000 if row["file"] == FAULTY else 0
        theirs = [int(end) + late for end in row["finish_by_rank"].split()]
        assert list(itertools.islice(ends, len(theirs))) == theirs, row["file"]
        assert round(job["seconds"] * 1e9) == int(row["finish"]) + late
        assert job["p2p_messages"] == int(row["messages"])
        assert sum(job["critical_path"].values()) == approx(job["seconds"])


@needs_sweep3d
def test_sweep3d_ends_when_it_does_in_loggopsim():
    (row,) = rows_of(SWEEP3D.with_name("expected.csv"))
    assert nanoseconds(run(SWEEP3D, loggops=constants(row))) == list(map(int, row["finish_by_rank"].split()))


def test_one_message_takes_its_closed_form_and_an_empty_one_does_not_wrap(tmp_path):
    text = "num_ranks 2\nrank 0 {{\nsend {0}b to 1\n}}\nrank 1 {{\nrecv {0}b from 0\n}}\n"
    files = [written(tmp_path, text.format(size), f"{size}.goal") for size in (1024, 1, 0)]
    jobs = run(files, loggops="default")["jobs"]
    assert [job["seconds"] for job in jobs] == approx([11638e-9, 5500e-9, 5500e-9])
    assert jobs[0]["critical_path"] == approx(
        {"computing": 0, "host_overhead": 3000e-9, "wire": 8638e-9, "contention": 0}
    )


def test_our_collectives_take_the_time_of_schedgens():
    named = ["bcast:binomial:1024", "barrier:dissemination:8", "allreduce:ring:65536", "gather:linear:32768"]
    jobs = run(named, ranks=[32, 64, 8, 16], loggops="default")["jobs"]
    theirs = {row["file"]: int(row["finish"]) for row in EXPECTED if row["L"] == "2500"}
    files = ["bcast_binomial_32", "dissemination_64", "allreduce_ring_8", "gather_16"]
    assert [round(job["seconds"] * 1e9) for job in jobs] == [theirs[f"{name}.goal"] for name in files]


def plain_model(ranks, operations, latency, overhead, gap, per_byte, eager):
    """One queue by time and number, in which whatever cannot run is put back."""
    cpu, tx, rx = ([0] * ranks for _ in range(3))
    posted, unexpected = ([[] for _ in range(ranks)] for _ in range(2))
    queue, numbers = [], itertools.count()

    def release(free):
        for op in sorted(free, key=lambda op: (op["rank"], ("send", "recv", "calc").index(op["kind"]))):
            time = max(cpu[op["rank"]], tx[op["rank"]] if op["kind"] == "send" else 0)
            heapq.heappush(queue, (time, next(numbers), op["kind"], op))

    def fits(receive, send):
        return receive["peer"] in (-1, send["rank"]) and receive["tag"] in (-1, send["tag"])

    def match(receive, send, time):
        if send["size"] <= eager:
            return receive["next"]
        cpu[send["rank"]], tx[send["rank"]] = max(cpu[send["rank"]], time), max(tx[send["rank"]], time)
        return receive["next"] + send["next"]

    release(op for op in operations if op["first"])
    while queue:
        time, number, kind, op = heapq.heappop(queue)
        here = op["peer"] if kind == "arrival" else op["rank"]
        free = {"calc": cpu[here], "send": max(cpu[here], tx[here]), "arrival": max(cpu[here], rx[here])}
        wire = (op["size"] - 1) * per_byte
        if free.get(kind, 0) > time:
            heapq.heappush(queue, (free[kind], number, kind, op))
        elif kind == "calc":
            cpu[here] = time + op["size"]
            release(op["next"])
        elif kind == "send":
            cpu[here], tx[here] = time + overhead, time + gap + wire
            heapq.heappush(queue, (time + overhead + latency, next(numbers), "arrival", op))
            release(op["next"] if op["size"] <= eager else [])
        else:
            if kind == "arrival":
                cpu[here], rx[here] = time + overhead + wire, time + gap + wire
            searched, joined = (posted, unexpected) if kind == "arrival" else (unexpected, posted)
            pairs = ((other, op) if kind == "arrival" else (op, other) for other in searched[here])
            place, pair = next(((at, pair) for at, pair in enumerate(pairs) if fits(*pair)), (None, None))
            if pair:
                del searched[here][place]
                release(match(*pair, time))
            else:
                joined[here].append(op)
    return None if any(posted) or any(unexpected) else cpu


def random_schedule(seed):
    """Dependencies follow one order of all messages, and each tag is a rank's own, so it cannot get stuck."""
    choose = random.Random(seed)
    ranks = choose.randint(2, 5)
    operations = []
    for tag in range(choose.choice([10, 40, 400])):
        source, destination = choose.sample(range(ranks), 2)
        size = choose.choice([1, 100, 3000])
        wildcard = choose.random() < 0.3
        for rank, kind, peer in (
            (source, "calc", 0),
            (source, "send", destination),
            (destination, "recv", -1 if wildcard else source),
        ):
            earlier = [op for op in operations if op["rank"] == rank]
            before = choose.choice(earlier) if earlier and choose.random() < 0.5 else None
            op = {"rank": rank, "kind": kind, "peer": peer, "size": size, "tag": tag, "next": []}
            operations.append(op | {"first": before is None, "label": f"l{len(operations)}"})
            if before:
                before["next"].append(operations[-1])
    lines = [f"num_ranks {ranks}"]
    for rank in range(ranks):
        own = [op for op in operations if op["rank"] == rank]
        forms = {"calc": "calc {size}", "send": "send {size}b to {peer} tag {tag}"}
        forms["recv"] = "recv {size}b from {peer} tag {tag}"
        lines += [f"rank {rank} {{", *(f"{op['label']}: {forms[op['kind']].format(**op)}" for op in own)]
        lines += [f"{after['label']} requires {op['label']}" for op in own for after in op["next"]]
        lines.append("}")
    return ranks, operations, "\n".join(lines)


@pytest.mark.parametrize("machine", [(2500, 1500, 1000, 6, 1000), (100, 100, 700, 1, 1000), (0, 0, 0, 0, 50)])
def test_random_schedules_end_as_in_a_plain_model(machine, tmp_path):
    schedules = [random_schedule(seed) for seed in range(10)]
    files = [written(tmp_path, text, f"{seed}.goal") for seed, (_, _, text) in enumerate(schedules)]
    found = nanoseconds(run(files, loggops=(*machine[:4], 0, machine[4])))
    assert found == [end for ranks, ops, _ in schedules for end in plain_model(ranks, ops, *machine)]


@pytest.mark.parametrize(
    "text", ["1,2,3", "1,2,3,4,5,x", "-1,2,3,4,5,6", "1,2,3,4,5,6.5", "nan,1,1,1,1,1", ""]
)
def test_bad_constants_are_refused(text):
    with pytest.raises(InputError, match=r"--loggops: .* is not L,o,g,G,O,S"):
        cowsim.app("barrier", ranks=2, loggops=text)
