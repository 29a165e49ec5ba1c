"""Our readers give the answers that real OMNeT++ gave, and it still gives them."""

import pytest

from config.differential import (
    ERROR,
    QUESTIONS,
    UNSUPPORTED,
    ask_omnetpp,
    ours,
    read_cases,
    recorded,
    write_files,
)

CASES = {kind: read_cases(kind) for kind in QUESTIONS}
ANSWERS = {kind: recorded(kind) for kind in QUESTIONS}

NEEDS_OMNETPP = {
    "double mps: 36kmph",
    "double rad: 90deg",
    "double mW: 0dBm",
    "double V: 5mV",
    "double: uniform(1, 1)",
    "int: intuniform(3, 3)",
    "int: size([1, 2, 3,])",
    "int: [1, 2].size()",
    'int: get({a: 1, "b": 2}, "a")',
    'int: eval("1 + 1")',
    'string: expand("a")',
    "bool: nullptr == null",
    "double s: simTime()",
    "datarate channel",
    "object parameter",
}
# OMNeT++ makes something of these that their author cannot have meant.
REFUSED = {
    "double: sqrt(-1)",
    "double: log(0)",
    "double: exp(1000)",
    "double: pow(-8, 0.5)",
    "double: floor(inf)",
    "step of zero",
    "range with units",
    "unclosed",
    "parallel with a dollar",
    "repeat of zero",
}
# OMNeT++ refuses these, or runs one run twice; docs/configuration.md lists them.
TOLERATED = {
    "paths that hold two dots": [
        'Run 0: $a="../a.txt", $repetition=0',
        'Run 1: $a="../b.txt", $repetition=0',
    ],
    "bare paths that hold two dots": [
        "Run 0: $a=../a.txt, $repetition=0",
        "Run 1: $a=../b.txt, $repetition=0",
    ],
    "filter with a repeated number": [f"Run {n}: $0={n}, $repetition=0" for n in (1, 0, 2)],
    "package that does not match the folder": ['N.typename = "lab.N"'],
    "file without its package": ['N.typename = "N"'],
}
OURS = dict.fromkeys(NEEDS_OMNETPP, UNSUPPORTED) | dict.fromkeys(REFUSED, ERROR) | TOLERATED


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in CASES for name in CASES[kind]])
def test_the_answer_is_the_recorded_one(kind, name, tmp_path):
    answer = ours(QUESTIONS[kind][0], write_files(tmp_path, CASES[kind][name]))
    if name in OURS:
        assert answer == OURS[name] != ANSWERS[kind][name]
    elif ANSWERS[kind][name] == ERROR:
        assert answer in (ERROR, UNSUPPORTED)
    else:
        assert answer == ANSWERS[kind][name]


@pytest.mark.omnetpp
@pytest.mark.parametrize("kind", QUESTIONS)
def test_the_recording_is_what_omnetpp_answers(kind, tmp_path):
    assert ask_omnetpp(kind, tmp_path) == ANSWERS[kind]
