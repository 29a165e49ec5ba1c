"""Runs that share the building of a network get the manifests that they would get alone."""

import pytest

from config.differential import write_files
from cowsim import paths
from cowsim.errors import InputError
from cowsim.ini.runs import list_runs
from cowsim.manifest import resolve, series

NED = """
simple Box {
    @model(Box);
    int size @unit(B) = default(1B);
    volatile double rate = default(1);
    int count = default(1);
    int base = default(1);
    int twice = 2 * base;
    double share = default(0);
    int long @usedIf(share) = default(0);
    gates: inout port[count];
}
simple Other { @model(Other); double size @unit(KiB) = default(1KiB); int rate = default(1); }
network N { int boxes = default(3); submodules: box[boxes]: Box; other: Other; connections allowunconnected: }
"""


def outcome(resolving, run):
    try:
        manifest = resolving(run, ())
    except InputError as error:
        return str(error)
    lines = manifest.text.splitlines()
    steady = [line for line in lines if not line.startswith(("header run", "header attr date"))]
    return steady, manifest.model_text, manifest.input_files, manifest.warnings


def buildings(runs, monkeypatch):
    calls, plain, together = [], series.resolve_network, series.Series()
    monkeypatch.setattr(series, "resolve_network", lambda *given: calls.append(1) or plain(*given))
    for run in runs:
        assert outcome(together.resolve, run) == outcome(resolve, run)
    return len(calls)


@pytest.mark.parametrize(
    ("ini", "expected"),
    [
        ("*.box[*].rate = ${1, 0.5, 1e-9} / 3", 1),
        ("*.box[1].size = ${1B, 2KiB}\n*.box[*].rate = ${1, 2}\n*.box[2].*.param-recording = false", 1),
        ("repeat = 3\nseed-set = ${repetition}", 1),
        ("repeat = 3", 1),
        ("*.box[0].rate = 1\n*.box[1..2].rate = ${1, 2}", 1),
        ("*.boxes = ${2, 3}\n*.box[*].rate = ${1, 2}", 2),
        ("*.box[*].count = ${1, 2}", 2),
        ("*.box[*].base = ${1, 2}", 2),
        ("*.box[*].share = ${1, 0}\n*.box[*].long = 5", 2),
        ("**.size = ${1KiB, 2KiB}", 2),
        ("**.rate = ${1, 1.5}", 2),
        ("*.box[*].size = ${1B, 2s, 1.5B, 3B}", 3),
        ("*.box[*].rate = ${1, uniform(0,1), inf, index, default, 2}", 5),
        ("*.box[*].rate = 1 / ${1, 0}", 2),
        ("sim-time-limit = ${1, 2}s", 2),
    ],
)
def test_a_sweep(tmp_path, monkeypatch, ini, expected):
    runs = list_runs(write_files(tmp_path, {"omnetpp.ini": f"network = N\n{ini}", "n.ned": NED}))
    assert buildings(runs, monkeypatch) == expected


def test_numbers_on_the_command_line_have_one_origin_and_are_not_shared(tmp_path, monkeypatch):
    ini = write_files(tmp_path, {"omnetpp.ini": "network = N\n*.other.size = ${r=1, 2}KiB", "n.ned": NED})
    runs = list_runs(ini, overrides=["*.box[*].rate = ${r}", "*.other.rate = 7"])
    assert buildings(runs, monkeypatch) == 2


def test_a_curve_of_the_paper(monkeypatch):
    runs = list_runs(paths.SIMULATIONS / "figure4/omnetpp.ini", "Figure4Quick", "$switches==16 && $step<9")
    assert buildings(runs, monkeypatch) == 3 < len(runs)
