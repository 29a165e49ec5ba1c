"""SimGrid's and Score-P's traces."""

import gzip
import tracemalloc

import pytest
from pytest import approx

from cowsim.errors import InputError
from cowsim.workloads import Program
from cowsim.workloads.simgrid import convert_simgrid
from support import ROOT
from workloads.app_support import CASES, PLAIN, SWEEP3D, nanoseconds, needs_sweep3d, rows_of, run, written

FABRICS = ("myrinet", "infiniband", "ethernet")
EXPECTED = rows_of(CASES / "simgrid" / "expected.csv")
COLLECTIVES = ("barrier", "bcast", "reduce", "allreduce", "alltoall", "alltoallv")


def saved(row):
    return ROOT / "simulations" / "applications" / f"{row['trace']}.calls"


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["trace"])
def test_a_trace_has_its_counts_and_is_the_file_of_the_study(row, tmp_path):
    facts = convert_simgrid(CASES / "simgrid" / row["trace"] / "index.txt", tmp_path / "calls")
    assert (facts.ranks, facts.unmodelled, facts.approximated) == (int(row["ranks"]), {}, {})
    assert (tmp_path / "calls").read_text() == saved(row).read_text()
    calls = [line.split() for line in saved(row).read_text().splitlines()]
    for name in COLLECTIVES:
        assert sum(call[0] == name for call in calls) == int(row[name]) * facts.ranks
    assert sum(call[:2] == ["recv", "-1"] for call in calls) == int(row["wildcard_recvs"])
    assert sum(int(call[1]) for call in calls if call[0] == "compute") == 1000 * int(row["compute_flops"])


@pytest.mark.parametrize("fabric", FABRICS)
def test_the_traces_run_to_their_end(fabric):
    for row in EXPECTED:
        found = run(saved(row), "random:8:1", fabric=fabric)
        assert (found["p2p_messages"], found["p2p_bytes"]) == (
            int(row["p2p_messages"]),
            int(row["p2p_bytes"]),
        )
        assert found["seconds"] > int(row["max_rank_flops"]) / 1e9
        assert found["unreceived_messages"] == 0


@needs_sweep3d
@pytest.mark.parametrize("fabric", FABRICS)
def test_sweep3d_runs_to_its_end(fabric):
    found = run(SWEEP3D, fabric=fabric)
    assert found["p2p_messages"] == 6052
    assert 41.8 < found["seconds"] < 43.5


def trace(folder, *ranks):
    for rank, calls in enumerate(ranks):
        lines = ["init", *filter(None, calls.split(";")), "finalize"]
        written(folder, "".join(f"{rank} {line}\n" for line in lines), f"rank-{rank}.txt")
    return written(folder, "".join(f"rank-{rank}.txt\n" for rank in range(len(ranks))), "index.txt")


def calls_of(source, folder):
    source.write(folder / "calls") if isinstance(source, Program) else convert_simgrid(
        source, folder / "calls"
    )
    return (folder / "calls").read_text()


def test_each_collective_gets_its_bytes_and_root(tmp_path):
    lines = (
        "bcast 10 1 0; reduce 10 5 1 1; scan 3 0 1; gather 2 2 1 0 0; scatter 0 3 1 1 1; allgather 2 2 3 3;"
        "alltoall 5 5; alltoallv 3 1 2 7 3 4 1 1; allgatherv 1 1 2 0 0; reducescatter 1 2 0 1;"
        "scatterv 1 2 9 1 1 1; gatherv 4 0 0 1 1 1; sleep 0.5"
    )

    def body(rank):
        rank.bcast(80, root=1)
        rank.reduce(40, root=1)
        rank.compute(5e-9)
        rank.collective("scan", 12)
        rank.gather(32, root=1)
        rank.scatter(24, root=1)
        rank.allgather(8)
        rank.alltoall(10)
        rank.alltoall([4, 8])
        rank.allgather([8, 16])
        rank.reduce_scatter([4, 8])
        rank.scatter([4, 8], root=1)
        rank.collective("gatherv", 32, root=1)
        rank.compute(0.5)

    index = trace(tmp_path, lines, lines)
    assert calls_of(index, tmp_path) == calls_of(Program(body, 2), tmp_path)
    assert run(index, loggops=PLAIN)["unreceived_messages"] == 0


def test_waitall_leaves_out_what_a_later_wait_names_and_the_last_test_waits(tmp_path):
    index = trace(
        tmp_path,
        "irecv 1 5 1; isend 1 6 1; waitall 2; compute 7; wait 1 0 5;"
        "irecv 1 5 1; waitall 1; irecv 1 5 1; test 1 0 5; compute 9; test 1 0 5",
        "",
    )

    def body(rank):
        if rank.rank == 0:
            first = rank.irecv(1, 5)
            rank.wait(rank.isend(1, 1, 6))
            rank.compute(7e-9)
            rank.wait(first)
            rank.wait(rank.irecv(1, 5))
            polled = rank.irecv(1, 5)
            rank.compute(9e-9)
            rank.wait(polled)

    assert calls_of(index, tmp_path) == calls_of(Program(body, 2), tmp_path)


def test_a_wait_takes_the_oldest_request_of_its_key(tmp_path):
    index = trace(tmp_path, "irecv 1 5 1; irecv 1 5 1; wait 1 0 5; compute 7; waitall 2", "")
    assert "wait 1\ncompute 7000\nwait 2\n" in calls_of(index, tmp_path)


def test_reading_a_trace_keeps_little_of_the_ranks_that_it_has_read(tmp_path):
    peaks = []
    for ranks in (1, 6):
        index = trace(tmp_path, *["irecv 0 5 1; waitall 1;" * 2000] * ranks)
        tracemalloc.start()
        convert_simgrid(index, tmp_path / "calls")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_a_moved_gzipped_or_joined_trace_reads_the_same(tmp_path):
    index = trace(tmp_path, "sendRecv 1 1 1 1 0 0", "sendRecv 1 0 1 0 0 0")
    clean = calls_of(index, tmp_path)
    texts = [(tmp_path / f"rank-{rank}.txt").read_text() for rank in range(2)]
    assert calls_of(written(tmp_path, "".join(texts), "all.txt"), tmp_path) == clean
    written(tmp_path, gzip.compress(texts[1].replace("\n", "\r\n").encode()), "rank-1.txt")
    written(tmp_path, "\ufeff/gone/run/rank-0.txt\r\n\r\nrank-1.txt", "index.txt")
    assert calls_of(index, tmp_path) == clean


def test_calls_that_are_not_modelled_are_named_and_counted(cli, tmp_path):
    trace(tmp_path, "comm_split 1; comm_split 2; compute 1000", "put 1")
    done = cli("app index.txt --loggops default --flops 2e9 --json")
    assert "2 x comm_split, 1 x put" in done.err
    assert done.json["jobs"][0]["unmodelled_calls"] == {"comm_split": 2, "put": 1}
    assert done.json["seconds"] == approx(500e-9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("send 2 0 1", "no rank 2 among the 2 of this trace; give the index"),
        ("send 1 0", "lacks its count"),
        ("send 1 0 1 99", "type 99"),
        ("send 1 0 1 1 1", "more numbers"),
        ("compute fast", "must be a number"),
        ("compute nan", "must be a number"),
        ("compute -1", "must take from 0"),
        ("bcast 1 2", "the root 2"),
        ("12 monkeys", "expected a rank and a call"),
    ],
)
def test_a_bad_call_is_named_with_its_file_and_line(call, cause, tmp_path):
    with pytest.raises(InputError, match=rf"rank-0.txt:2: .*{cause}"):
        calls_of(trace(tmp_path, call, ""), tmp_path)


def test_a_missing_or_cut_off_rank_is_refused(tmp_path):
    index = trace(tmp_path, "", "compute 100")
    written(tmp_path, "1 init\n1 compute 1", "rank-1.txt")
    with pytest.raises(InputError, match=r"rank-1.txt:2: the file is cut off"):
        calls_of(index, tmp_path)
    (tmp_path / "rank-1.txt").unlink()
    with pytest.raises(InputError, match=r"index.txt:2: there is no file"):
        calls_of(index, tmp_path)


def write_otf2(folder, *ranks):
    """A rank is a list of ticks to compute, and of calls: a name, then its events with their arguments."""
    otf2 = pytest.importorskip("otf2")
    with otf2.writer.open(str(folder / "trace"), timer_resolution=10**9) as archive:
        define = archive.definitions
        node = define.system_tree_node("node")
        processes = [
            define.location_group(f"MPI Rank {n}", system_tree_parent=node) for n in range(len(ranks))
        ]
        writers = [archive.event_writer("Master thread", group=process) for process in processes]
        mpi = {"paradigm": otf2.Paradigm.MPI}
        define.group("", group_type=otf2.GroupType.COMM_LOCATIONS, members=list(define.locations), **mpi)
        orders = {"world": range(len(ranks)), "reversed": range(len(ranks))[::-1]}
        orders["duplicate"] = orders["world"]
        communicators = {
            name: define.comm(
                name, define.group(name, group_type=otf2.GroupType.COMM_GROUP, members=[*order], **mpi)
            )
            for name, order in orders.items()
        }
        known = communicators | {name: getattr(otf2.CollectiveOp, name) for name in ("ALLREDUCE", "BCAST")}
        for writer, steps in zip(writers, ranks, strict=True):
            time = 5000
            writer.enter(time, define.region("main"))
            for step in steps:
                if isinstance(step, int):
                    time += step
                    continue
                writer.enter(time, region := define.region(step[0], **mpi))
                time += 777  # what the call took when it was recorded
                for event, *arguments in step[1:]:
                    getattr(writer, event)(time, *(known.get(each, each) for each in arguments))
                writer.leave(time, region)
            writer.leave(time, define.region("main"))
    return folder / "trace" / "traces.otf2"


def test_an_otf2_trace_takes_the_time_of_the_same_workload_in_goal(tmp_path):
    anchor = write_otf2(
        tmp_path,
        [
            ("MPI_Init",),
            3000,
            ("MPI_Irecv", ("mpi_irecv_request", 9)),
            ("MPI_Send", ("mpi_send", 1, "world", 1, 100000)),
            40000,
            ("MPI_Wait", ("mpi_irecv", 0, "reversed", 2, 64, 9)),
            500,
        ],
        [
            20000,
            ("MPI_Recv", ("mpi_recv", 0, "world", 1, 100000)),
            ("MPI_Isend", ("mpi_isend", 1, "reversed", 2, 64, 4)),
            1000,
            ("MPI_Wait", ("mpi_isend_complete", 4)),
        ],
    )
    goal = """num_ranks 2
        rank 0 {
            a: calc 3000
            r: recv 64b from 1 tag 2
            s: send 100000b to 1 tag 1
            b: calc 40000
            c: calc 500
            r requires a
            s requires a
            b requires s
            c requires b
            c requires r
        }
        rank 1 {
            a: calc 20000
            r: recv 100000b from 0 tag 1
            s: send 64b to 0 tag 2
            b: calc 1000
            r requires a
            s requires r
            b irequires s
        }"""
    for machine in ({"loggops": "default"}, {}):
        traced, scheduled = (run(source, **machine) for source in (anchor, written(tmp_path, goal)))
        assert nanoseconds(traced) == nanoseconds(scheduled)
        assert (traced["p2p_bytes"], traced["jobs"][0]["unmodelled_calls"]) == (100064, {})


def test_a_duplicate_communicator_keeps_its_messages_apart(tmp_path):
    anchor = write_otf2(
        tmp_path,
        [
            ("MPI_Send", ("mpi_send", 1, "world", 0, 1)),
            50000,
            ("MPI_Send", ("mpi_send", 1, "duplicate", 0, 1)),
        ],
        [
            ("MPI_Recv", ("mpi_recv", 0, "duplicate", 0, 1)),
            7000,
            ("MPI_Recv", ("mpi_recv", 0, "world", 0, 1)),
        ],
    )
    assert nanoseconds(run(anchor, loggops=PLAIN)) == [50000, 58000]


def test_otf2_collectives_exchanges_and_other_calls(tmp_path):
    def steps(rank):
        return [
            (
                "MPI_Allreduce",
                ("mpi_collective_begin",),
                ("mpi_collective_end", "ALLREDUCE", "world", 0, 160, 160),
            ),
            ("MPI_Bcast", ("mpi_collective_end", "BCAST", "reversed", 0, 1000 * rank, 500)),
            (
                "MPI_Sendrecv",
                ("mpi_send", 1 - rank, "world", 0, 10**6),
                ("mpi_recv", 1 - rank, "world", 0, 10**6),
            ),
            ("MPI_Comm_rank",),
            ("MPI_File_write",),
        ]

    def body(rank):
        rank.allreduce(80)
        rank.bcast(500, root=1)
        rank.sendrecv(1 - rank.rank, 10**6, 1 - rank.rank)

    anchor = write_otf2(tmp_path, steps(0), steps(1))
    traced, plain = run(anchor.parent, loggops=PLAIN), run(Program(body, 2), loggops=PLAIN)
    assert (nanoseconds(traced), traced["collective_bytes"]) == (nanoseconds(plain), 660)
    assert traced["jobs"][0]["unmodelled_calls"] == {"MPI_File_write": 2}
    anchor.with_suffix(".def").unlink()
    with pytest.raises(InputError, match=r"traces.otf2: .*incomplete or damaged"):
        run(anchor, loggops=PLAIN)
