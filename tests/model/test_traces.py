"""The trace reader, and the edge cases of the cycle rules."""

import pandas as pd
import pytest

from cowsim import api
from cowsim.errors import InputError
from support import REPLAY

CASE = REPLAY / "by-hand"
CLEAN = (CASE / "packets.csv").read_text()
HEADER = "cycle,source,destination,bytes,route\n"


@pytest.fixture
def replay(tmp_path):
    def run(text, **options):
        (tmp_path / "trace.csv").write_bytes(text.encode())
        return api.replay(CASE / "links.txt", tmp_path / "trace.csv", **options)

    return run


def reversed_columns(text):
    return "".join(",".join(reversed(line.split(","))) + "\n" for line in text.splitlines())


def quoted(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


SAVED_FORMS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and blank rows": CLEAN.replace(",", ";").replace("\n", "\n;;;;\n\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "title and letter case": "Six packets, by hand\n" + CLEAN.swapcase(),
    "quotes": quoted(CLEAN),
    "other column order": reversed_columns(CLEAN),
    "comments and numbers from data frames": CLEAN.replace("1000,0", "#0,0,1,32,1\n1e+03,0.0"),
    "padding and no last line end": CLEAN.replace(",", " , ").rstrip(),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_trace_as_people_save_it_reads_like_a_clean_one(replay, form):
    assert replay(SAVED_FORMS[form]).equals(pd.read_csv(CASE / "expected.csv"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("4,0,1,32,1", "not sorted"),
        ("5,0,20,32,1", "destination is '20'"),
        ("5,0,1,-1,1", "bytes is '-1'"),
        ("5,0,1,1.000,1", "plain whole number"),
        ("#REF!,0,1,32,1", "cycle is '#REF!'"),
        ("1.23457E+11,0,1,32,1", "plain whole number"),
        ("5,0,1,1.5e0,1", "plain whole number"),
        ("5,0,1", "bytes is missing"),
        ("5,0,1,1,024,1", "more cells"),
        ("5,0,1,32,x", "neither a port number nor I"),
        ("5,0,1,32,9", "port 9"),
        ("5,0,1,32,2", "host 2"),
        ("5,0,4,32,4", "switch"),
        ("5,0,4,32,4 I 0", "(?i)marker|\\bI\\b"),
        ("5,0,1,32,2 1", "host"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(replay, row, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        replay(f"{HEADER}5,0,1,32,1\n{row}\n")
    assert "trace.csv:3: " in str(refusal.value)


def test_an_unknown_column_is_reported(replay, caplog):
    assert len(replay("cycle,source,destination,bytes,Priority\n0,0,1,32,7\n")) == 1
    assert "trace.csv:1: ignored the unknown column 'priority'" in caplog.text


@pytest.mark.parametrize("text", ["", "0,0,1,32,1\n", "cycle,source,destination,bytes,routes\n0,0,1,32,1\n"])
def test_a_missing_or_misspelt_header_is_refused(replay, text):
    with pytest.raises(InputError, match=r"trace.csv:1: .*route"):
        replay(text)


@pytest.mark.parametrize(
    ("row", "visits", "itbs", "payload"),
    [
        ("0,0,1,0,1", 1, 0, 0),
        ("0,0,0,32,0", 1, 0, 32),
        ("0,0,1,8,1 I 1", 2, 1, 8),
        ("0,0,1,8,0 I 1", 2, 1, 8),
        ("0,0,4,4,4 4 4 0", 4, 0, 4),
        ("0,0,12,32,", 3, 0, 32),
    ],
    ids=["empty", "to itself", "ITB on destination", "ITB on source", "a link twice", "no route"],
)
def test_the_allowed_edge_cases_take_the_zero_load_latency(replay, row, visits, itbs, payload):
    assert (
        replay(f"{HEADER}{row}\n").delivered[0] == visits * (8 + 24) + itbs * (8 + 76) + 8 + 3 + payload - 1
    )


def test_a_packet_that_does_not_fit_the_pool_goes_through_host_memory(replay):
    found = replay(f"{HEADER}0,0,1,32,2 I 1\n", set=["**.poolSize=35B"])
    tail_at_the_itb = 8 + 24 + 8 + (1 + 1 + 3 + 32) - 1
    assert found.delivered[0] == tail_at_the_itb + 320 + 8 + 24 + 8 + 3 + 32 - 1


def test_a_message_far_in_the_future_is_delivered(replay):
    assert replay(f"{HEADER}{10**13},0,1,32,1\n").delivered[0] == 10**13 + 74


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("**.goMark=0B", "goMark is 0"),
        ("**.goMark=57B", "above the STOP mark"),
        ("**.routingDelay=6ns", "at least 1 cycle"),
        ("**.slowdown=0.001", "at least one cycle"),
        ("**.channel.delay=0s", "cycle"),
        ("**.slackBuffer=71B", "needs 72 B"),
    ],
)
def test_impossible_hardware_is_refused(replay, setting, cause):
    with pytest.raises(InputError, match=cause):
        replay(CLEAN, set=[setting])
