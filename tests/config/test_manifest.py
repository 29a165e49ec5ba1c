"""The records of docs/manifest.md, on networks small enough to list in full."""

import pytest

from config.differential import write_files
from config.projects import CLUSTER, modules, records, resolve
from cowsim import config
from cowsim.building.built import build_network

RACKS = """
simple M { @model(M); gates: inout port[]; }
module Patch { gates: inout a; inout b; connections: a <--> { delay = 4ns; } <--> b; }
module Rack
{
    gates: inout up; inout spare;
    submodules: m[2]: M;
    connections allowunconnected:
        m[0].port++ <--> { delay = 1ns; } <--> m[1].port++;
        m[1].port++ <--> { delay = 20ns; } <--> up;
        m[0].port++ <--> spare;
}
network N
{
    double cycle @unit(s) = 2.5ns;
    submodules: rack[2]: Rack; patch: Patch;
    connections allowunconnected:
        rack[0].up <--> { delay = 300ns; } <--> patch.a;
        patch.b <--> rack[1].up;
}
"""
STATISTIC = """
simple M { @model(M); @signal[x]; @statistic[x](title="an x"; record=max,mean,vector?,stats?); }
network N { submodules: m: M; }
"""


def test_links_run_from_model_to_model_with_the_sum_of_the_delays(tmp_path):
    manifest = resolve(tmp_path, "", RACKS)
    paths = [path.removeprefix("N.") for path in modules(manifest)]
    links = {
        (paths[int(a)], p, paths[int(b)], q, int(delay)) for a, p, b, q, delay in records(manifest, "link")
    }
    one_way = {
        ("rack[0].m[0]", "0", "rack[0].m[1]", "0", 1000),
        ("rack[1].m[0]", "0", "rack[1].m[1]", "0", 1000),
        ("rack[0].m[1]", "1", "rack[1].m[1]", "1", 344_000),
    }
    assert links == one_way | {(b, q, a, p, delay) for a, p, b, q, delay in one_way}


def test_options(tmp_path):
    ini = "sim-time-limit = 1.5ms\nwarmup-period = 2us\nrepeat = 3\nseed-set = 10 + ${repetition}\n"
    assert dict(records(resolve(tmp_path, ini + "output-scalar-precision = 5", RACKS, run=2), "option")) == {
        "cycle": "2500",
        "sim-time-limit": "1500000000",
        "warmup-period": "2000000",
        "seed-set": "12",
        "output-scalar-precision": "5",
        "output-vector-precision": "14",
    }


def test_the_seed_set_is_the_run_number_unless_given(tmp_path):
    assert ["seed-set", "3"] in records(resolve(tmp_path, "repeat = 4", RACKS, run=3), "option")


@pytest.mark.parametrize(
    ("line", "recorders"),
    [
        ("", "max mean"),
        ("**.result-recording-modes = all", "max mean vector stats"),
        ("**.x.result-recording-modes = +vector,-max", "mean vector"),
        ("**.x.result-recording-modes = count,default", "count max mean"),
        ("**.result-recording-modes = -", ""),
        ("**.statistic-recording = false", ""),
        ("**.x:max.scalar-recording = false", "mean"),
        ("**.result-recording-modes = +vector\n**.vector-recording = false", "max mean"),
        ("**.result-recording-modes = +vector\n**.scalar-recording = false", "vector"),
    ],
)
def test_recorders(line, recorders, tmp_path):
    assert [each[2] for each in records(resolve(tmp_path, line, STATISTIC), "statistic")] == recorders.split()


def test_rules_for_a_models_own_scalars(tmp_path):
    ini = "*.m.late*.scalar-recording = true\n**.scalar-recording = false\n*.m.never.scalar-recording = true"
    assert records(resolve(tmp_path, ini, STATISTIC), "scalars") == [["on", "late*"], ["off"]]


def test_the_model_text_changes_with_values_and_not_with_places_or_labels(tmp_path):
    plain = resolve(tmp_path / "a", CLUSTER + "**.load = 0.01").model_text
    assert resolve(tmp_path / "b", f'{CLUSTER}description = "x"\n**.load = 1 / 100').model_text == plain
    assert resolve(tmp_path / "c", CLUSTER + "**.load = 0.0100000001").model_text != plain


def test_modules_with_the_same_values_in_another_order_differ(tmp_path):
    ned = """module M { int a = index == 0 ? c : 1; int b = index == 0 ? 0 : 1; int c = index == 0 ? 1 : 0; }
    network N { submodules: m[2]: M; }"""
    found = modules(resolve(tmp_path, "", ned))
    assert [[line[3] for line in found[f"N.m[{n}]"][:3]] for n in (0, 1)] == [
        ["1", "0", "1"],
        ["1", "1", "0"],
    ]


def test_defaults_come_from_ned(tmp_path):
    write_files(
        tmp_path, {"t.ned": "module T { int n @unit(B) = default(1KiB); int m @unit(B) = 2 * n; int open; }"}
    )
    assert config.ned_defaults("T", [tmp_path]) == {"n": 1024, "m": 2048}


def test_like_hosts_are_resolved_once_however_many_they_are(tmp_path):
    def size(topology):
        ini = tmp_path / "omnetpp.ini"
        ini.write_text(
            f'network = cowsim.networks.Cluster\n*.topology = "{topology}"\n*.host[0].**.load = 0.1\n'
            "*.host[*].**.load = 0.2\n**.param-recording = false\n"
        )
        (run,) = config.list_runs(ini)
        built, text = build_network(run, ()), config.resolve(run).text
        assert text.count("par load double 0.1 ") == text.count("par load double 0.2 ") == 1
        assert ".channel " not in text
        bodies = {module.body for module in built.network.body.children}
        return (
            len(built.plans),
            len(bodies),
            sum(len(scope._children) for scope in built.keys.scopes.values()),
        )

    assert size("ring:100") == size("ring:4")
