"""Reading GOAL: every spelling gives one graph, and every fault its line."""

import gzip
import struct

import numpy as np
import pytest

from cowsim.errors import InputError
from cowsim.workloads.goal import convert_goal, reading
from workloads.app_support import CASES, PLAIN, nanoseconds, run, written

CLEAN = """num_ranks 2
rank 0 {
a: calc 123456789012
s: send 8b to 1 tag 7 cpu 1 nic 2
s requires a
a_rather_long_label: calc 5
a_rather_long_label irequires s
}
rank 1 {
recv 8b from -1 tag -1
}
"""


def graph(folder, content):
    """Its header, and the entries of each column whatever the sections."""
    convert_goal(written(folder, content), folder / "graph")
    data, place, columns = (folder / "graph").read_bytes(), 36, []
    while place < len(data):
        length, width, base = struct.unpack_from("<IIq", data, place)
        columns.append([base + int(entry) for entry in np.frombuffer(data, f"<u{width}", length, place + 16)])
        place += 16 + length * width
    return [data[:36], *([entry for part in columns[which::9] for entry in part] for which in range(9))]


@pytest.fixture(params=[2**19, 16], autouse=True)
def chunk(request, monkeypatch):
    monkeypatch.setattr(reading, "_CHUNK", request.param)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode()),
        CLEAN.encode("utf-16"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(" ", " \t").replace("\n", "  \n\n\t"),
        CLEAN.upper(),
        "// a title\n/* and\nmore } */" + CLEAN.replace("\n", " // é {\n"),
        CLEAN.replace("tag 7 cpu 1 nic 2", "nic 2 tag 07 cpu 1").replace("8b", "8 b"),
        CLEAN.replace(": ", " :").replace(" {", "{"),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content, tmp_path):
    assert graph(tmp_path, content)[1:] == [
        *([3, 1], [2, 0, 2, 1], [123456789012, 8, 5, 8], [0, 1, 0, -1], [0, 7, 0, -1]),
        *([0, 1, 0, 0], [0, 2, 0, 0], [1, 1, 0, 0], [2, 5]),
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("s requires a", "s requires b", 5, "no label 'b'"),
        ("label irequires", "labels irequires", 7, "no label 'a_rather_long_labels'"),
        ("recv 8b from -1 tag -1", "r: recv 8b from 0\nr requires s", 11, "no label 's'"),
        ("s: send", "a: send", 4, "already has a label 'a'"),
        ("s requires a", "s requires a\na requires s", 6, "a cycle: . requires . requires"),
        ("s requires a", "s irequires s", 5, "a cycle: s requires s"),
        ("to 1", "to 2", 4, "no rank 2"),
        ("to 1", "to -1", 4, "only a recv"),
        ("from -1", "from -2", 10, "no rank -2"),
        ("to 1", "from 1", 4, "expected 'send SIZEb to RANK"),
        ("8b to", "8 to", 4, "expected 'send"),
        ("8b to", "8.5b to", 4, "expected 'send"),
        ("8b to", "9999999999999b to", 4, "the limit is"),
        ("calc 5", "calc 5 tag 1", 6, "expected 'calc"),
        ("calc 5", "calc -5", 6, "expected 'calc"),
        ("calc 5", "calc " + "9" * 30, 6, "more than 16 digits"),
        ("calc 5", "sleep 5", 6, "expected send, recv"),
        ("cpu 1", "cpu 256", 4, "largest cpu"),
        ("tag 7", "tag 7 tag 8", 4, "expected 'send"),
        ("rank 1 {", "rank 0 {", 9, "expected rank 1"),
        ("rank 1 {", "rank 2 {", 9, "no rank 2"),
        ("}\nrank 1", "rank 1", 8, "rank 0 has no closing brace"),
        ("}\nrank 1", "}\ncalc 1\nrank 1", 9, "outside any"),
        ("}\nrank 1", "}\n}\nrank 1", 9, "closes no rank"),
        ("num_ranks 2", "num_ranks 3", 11, "cut off: it has 2 ranks"),
        ("num_ranks 2", "num_ranks 0", 1, "from 1 to"),
        ("num_ranks 2", "\nranks 2", 2, "starts with 'num_ranks"),
        ("-1\n}\n", "-1\n", 10, "cut off: rank 1 has no closing brace"),
        ("-1\n}\n", "-1\n}\n/* more\n", 12, "comment has no end"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as refused:
        graph(tmp_path, CLEAN.replace(old, new))
    assert (refused.value.file.name, refused.value.line) == ("schedule.goal", line)


def test_a_file_that_is_cut_off_anywhere_is_refused(tmp_path):
    packed = gzip.compress(CLEAN.encode())
    for content in (*(CLEAN[:end] for end in range(len(CLEAN) - 1)), packed[:-3], packed[:40]):
        with pytest.raises(InputError) as refused:
            graph(tmp_path, content)
        assert refused.value.line >= 1


def test_the_numbers_are_read_right(tmp_path):
    times = [int("9876543210123456"[:digits]) for digits in range(1, 16)]
    blocks = (f"rank {rank} {{\ncalc {time}\n}}\n" for rank, time in enumerate(times))
    assert nanoseconds(run(written(tmp_path, f"num_ranks 15\n{''.join(blocks)}"), loggops=PLAIN)) == times


def test_a_saved_graph_runs_like_its_schedule_and_a_damaged_one_is_refused(cli, tmp_path):
    cli("app --save saved", CASES / "goal" / "own_wildcards_8.goal")
    assert cli("app saved --loggops default --json").json["seconds"] == pytest.approx(111848e-9)
    whole = (tmp_path / "saved").read_bytes()
    for damaged in (whole[:-1], whole[:20], whole[:-4] + b"\xff" * 4):
        written(tmp_path, damaged, "saved")
        assert "damaged" in cli("app saved --loggops default", status=2).err
