"""What the tables run, and their arithmetic on values made up for the purpose."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from cowsim.config import list_runs
from cowsim.studies import ReadingChoice, Request, load_study
from cowsim.studies.paper import differences, mechanisms
from cowsim.studies.paper.claims import within
from cowsim.studies.paper.metrics import LATENCY, THROUGHPUT, TIGHT, published
from cowsim.studies.paper.tables import TABLE3, TABLE4
from support import CORPUS

NUMBERS = range(1, 7)


@pytest.mark.parametrize("reading", [0, 1])
@pytest.mark.parametrize(("quick", "topologies"), [(False, 10), (True, 3)])
def test_all_72_rows_have_their_runs_and_those_of_ud(quick, topologies, reading):
    assert sum(len(published(number)) for number in NUMBERS) == 72
    for number in NUMBERS:
        job = load_study(f"table{number}").plan(Request(quick, reading=ReadingChoice.PLAIN)).jobs[reading]
        variables = [run.itervars for run in list_runs(job.ini, job.config)]
        planned = Counter(
            (each.get("bytes", "bimodal"), int(each["switches"]), each["routing"]) for each in variables
        )
        rows = published(number).itertuples()
        needed = {(row.traffic, row.switches, routing) for row in rows for routing in (row.routing, "UD")}
        assert planned == dict.fromkeys(needed, topologies)


@pytest.mark.corpus
def test_published_values_are_the_papers():
    source = pd.read_csv(CORPUS.parent / "sources" / "itb-tables.csv", dtype={"traffic": str})
    assert pd.concat(map(published, NUMBERS)).to_numpy().tolist() == source.to_numpy().tolist()


def points(*runs):
    frame = pd.DataFrame(runs, columns=["topology", "routing", "saturation", "state"])
    return frame.assign(traffic="32", switches=8, latency=frame["saturation"])


RUNS = points(
    (1, "UD", 1.0, "steady"),
    (1, "UD_ITB", 2.0, "steady"),
    (2, "UD", 4.0, "steady"),
    (2, "UD_ITB", 5.0, "saturated"),
    (3, "UD", 1.0, "deadlocked"),
    (3, "UD_ITB", 9.0, "steady"),
    (4, "UD_ITB", 9.0, "steady"),
)


@pytest.mark.parametrize(("table", "expected"), [(TABLE3, [1.25, 2, 1.625]), (TABLE4, [25, 100, 62.5])])
def test_a_row_summarises_ratios_on_equal_networks(table, expected):
    rows = table.rows(RUNS)
    assert rows.loc[0, ["min", "max", "avg", "topologies"]].tolist() == [*expected, 2]
    assert rows["avg"][1:].isna().all()


def test_agreement_is_20_percent_or_6_points():
    rows = pd.DataFrame({"paper_avg": [2, 2, 2, 2, 2], "avg": [1.59, 2.39, 7.9, 8.1, np.nan]})
    assert THROUGHPUT.misses(rows).tolist() == [True, False, True, True, False]
    assert LATENCY.misses(rows).tolist() == [False, False, False, True, False]


def test_tight_agreement_is_10_percent_or_2_points():
    rows = pd.DataFrame({"paper_avg": [2, 2, 2, 2, 2], "avg": [1.79, 2.19, 3.9, 4.1, np.nan]})
    assert TIGHT[THROUGHPUT.name].misses(rows).tolist() == [True, False, True, True, False]
    assert TIGHT[LATENCY.name].misses(rows).tolist() == [False, False, False, True, False]


def test_each_miss_is_named_beside_its_table():
    text = differences.of_table(LATENCY, TABLE4.rows(RUNS)).text
    assert "0 of our 1 means" in text
    assert "UD_ITB at 8 switches, 32 bytes (62.50 against 2.85)" in text


@pytest.mark.parametrize(
    ("values", "holds"),
    [([1, 2], True), ([1, 3], False), ([1, np.nan], None), ([3, np.nan], False), ([], None)],
)
def test_a_claim_needs_every_case(values, holds):
    assert within("claim", "measure", pd.Series(values, dtype=float), 1, 2).holds is holds


CLAIMS = {
    1: mechanisms.length_throughput,
    2: mechanisms.length_latency,
    3: mechanisms.half_throughput,
    4: mechanisms.half_latency,
    5: mechanisms.detector_throughput,
    6: mechanisms.detector_latency,
}


@pytest.mark.parametrize("number", NUMBERS)
def test_claims_hold_of_the_papers_own_values_and_not_of_others(number):
    means = published(number).pivot(index=["traffic", "switches"], columns="routing", values="paper_avg")
    assert all(claim.holds for claim in CLAIMS[number](means))
    spoilt = means.assign(UD_ITB=means["UD_ITB"] * 0.3)
    assert not all(claim.holds for claim in CLAIMS[number](spoilt))
