"""Bad input is refused with its file, line and cause."""

import pytest

from config.differential import write_files
from config.projects import CLUSTER, refusal, resolve
from support import cowsim

NODE = "module Node { int a = default(1); gates: inout port[]; connections allowunconnected: }\n"
MODEL = "simple M { @model(M); @signal[x]; %s }\nnetwork N { submodules: m: M; }"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("**.laod = 0.01", "**.laod matches no parameter; the nearest is 'load'"),
        ("**.Load = 0.01", "the nearest is 'load'"),
        ("*.host[*].load = 0.01", "the nearest is 'Cluster.host[*].source.load'"),
        ("*.host.source.load = 0.01", "the nearest is 'Cluster.host[*].source.load'"),
        ('*.hosts[*].routing = "UD"', "the nearest is 'Cluster.host[*].routing'"),
        ("*.host[12].source.load = 0.01", "no module has such an index or type"),
        ('*.moniter.typename = "Monitor"', "the nearest is 'Cluster.monitor.typename'"),
        ("**.latncy.result-recording-modes = +vector", "matches no statistic; the nearest is 'latency'"),
        ("**.latency.vector-recording = true", "the nearest is 'latency:vector'"),
        ("load = 0.01", "as in **.load"),
        ("**load = 0.01", "as in **.load"),
        ("sim-time-limt = 1ms", "the nearest is 'sim-time-limit'"),
        ("**.sim-time-limit = 1ms", "write it without a pattern"),
        ("vector-recording = false", "write **.vector-recording"),
        ("sim-time-limit = 100", "needs a unit, such as s"),
        ("warmup-period = 30d", "not a time from 0 to 26 days"),
        ("seed-set = -1", "seed-set must be from 0"),
        ("repeat = many", "unknown name many"),
        ("**.bytes = 32", "needs a unit, such as B"),
        ("**.bytes = 4KB", "cannot convert KB to B; the units are"),
        ("**.bytes = 64B / 2", "int() converts one"),
        ("**.load = 0,01", "unexpected ','"),
        ("**.load = 0.01;", "unexpected ';'"),
        ("**.load = 0.01 // light", "a comment starts with #"),
        ("**.routing = UD", "text needs double quotes"),
        ("**.routing = \u201cUD\u201d", "unexpected '\u201c'"),
        ('**.routing = "UD', "no closing quote"),
        ('**.routing = "UD_IBT"', "the nearest is 'UD_ITB'"),
        ('**.importFile = "C:\\data\\routes.csv"', "write a backslash as \\\\"),
        ('**.importFile = "routes.csv"', "there is no file routes.csv"),
        ("**.load = ${lod}", "there is no variable ${lod}"),
        ("**.load = ${1,2", "no closing brace"),
        ("**.routingDelay = ${1ns..3ns}", "as in ${1..5}ns"),
        ("**.load 0.01", "expected 'key = value'"),
        ("; a comment", "a comment starts with #"),
        ("[Config My Run]", "expected a heading"),
        ("[General]", "already a section [General]"),
        ("include more.ini", "cannot include more.ini"),
        ("ned-path = nowhere", "there is no folder nowhere"),
        ("extends = Base", "only a named configuration"),
    ],
)
def test_a_bad_ini_line(line, cause, tmp_path):
    message = refusal(tmp_path, f"{CLUSTER}{line}\n")
    assert message.startswith("omnetpp.ini:4: ")
    assert cause in message


def test_an_indented_key_is_not_taken_for_part_of_the_value_above(tmp_path):
    message = refusal(tmp_path, f'{CLUSTER}description = "a"\n  **.load = 0.01\n')
    assert message.startswith("omnetpp.ini:5: this line is indented")


def test_a_fault_in_an_included_file_names_that_file(tmp_path):
    message = refusal(tmp_path, f"{CLUSTER}include a/b.ini", **{"a/b.ini": "\n**.load = x"})
    assert message.startswith("a/b.ini:2: ")


@pytest.mark.parametrize(
    ("ini", "options", "expected"),
    [
        ("[General]", {}, "omnetpp.ini: the configuration General has no 'network = ...'"),
        (
            "network = Clustre",
            {},
            "omnetpp.ini:1: no NED type Clustre is on the NED path; the nearest is 'Cluster'",
        ),
        ("network = Cluster", {}, "its full name is cowsim.networks.Cluster"),
        (
            "[Light]",
            {"name": "light"},
            "omnetpp.ini: there is no configuration light; the nearest is 'Light'",
        ),
        ("[A]\nextends = Bse\n[Base]", {"name": "A"}, "omnetpp.ini:2: there is no configuration Bse"),
        (CLUSTER, {"overrides": ["**.laod=1"]}, "command line: **.laod matches no parameter"),
        (CLUSTER, {"overrides": ["**.load=${1,2}"]}, "command line: an iteration must be in an ini file"),
    ],
)
def test_a_bad_choice_of_run(ini, options, expected, tmp_path):
    assert expected in refusal(tmp_path, ini, **options)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("int a = 1 }", "is a semicolon missing?"),
        ("/* old */", "a comment starts with //"),
        ("# old", "a comment starts with //"),
        ("int a;", "N.a has no default"),
        ("int a = b; int b = a;", "depends on itself"),
        ("submodules: x: Nod;", "the nearest is 'Node'"),
        ("submodules: x: Host;", "its full name is cowsim.myrinet.Host"),
        ("submodules: x: Node { aa = 2; }", "Node has no parameter aa; the nearest is 'a'"),
        ("int k = 2; submodules: x: Node { a = k; }", "did you mean parent.k?"),
        ("submodules: x[4 / 2]: Node;", "int() converts one"),
        ("submodules: x[-1]: Node;", "cannot have -1 elements"),
        ("submodules: x[2]: Node; connections: x[0].port++ <--> x[2].port++;", "there is no x[2]"),
        ("submodules: x[2]: Node; connections: x[0].prot++ <--> x[1].port++;", "the nearest is 'port'"),
        ("submodules: x[2]: Node; connections: x[0].port <--> x[1].port;", "needs an index or ++"),
        ("submodules: x: Node { gates: port[1]; }", "N.x.port[0] is not connected"),
    ],
)
def test_a_bad_ned_line(body, cause, tmp_path):
    message = refusal(tmp_path, "", f"{NODE}network N {{\n{body}\n}}")
    assert message.startswith("n.ned:3: ")
    assert cause in message


@pytest.mark.parametrize(
    ("ini", "ned", "place"),
    [
        ("cpu-time-limit = 1s", "network N {}", "omnetpp.ini:2"),
        ("record-eventlog = true", "network N {}", "omnetpp.ini:2"),
        ("simtime-resolution = ns", "network N {}", "omnetpp.ini:2"),
        ("seed-0-mt = 3", "network N {}", "omnetpp.ini:2"),
        ("**.vector-recording-intervals = 1s..", "network N {}", "omnetpp.ini:2"),
        ("*.p = exponential(1)", "network N { double p; }", "omnetpp.ini:2"),
        ("*.p = ask", "network N { double p; }", "omnetpp.ini:2"),
        ("", 'network N {\nxml p = xml("<a/>"); }', "n.ned:2"),
        ("", "network N {\nvolatile double p = gamma_d(2, 1); }", "n.ned:2"),
        ("", "network N { submodules: m: M; }\nsimple M {}", "n.ned:2"),
        ("", "network N { submodules:\nm: M; }\nmodule M { @class(Mine); }", "n.ned:2"),
        ("", "network N { submodules:\nh: inet.node.inet.StandardHost; }", "n.ned:2"),
        ("", MODEL % "@class(Mine);", "n.ned:1"),
        ("", MODEL % "gates: input in @loose;", "n.ned:1"),
        ("", MODEL % "@statistic[x](record=psquare);", "n.ned:1"),
        ("", MODEL % "@statistic[y](source=2*x; record=mean);", "n.ned:1"),
        ("**.x.result-recording-modes = vector(sum)", MODEL % "@statistic[x](record=mean);", "omnetpp.ini:2"),
    ],
)
def test_what_the_subset_lacks_is_sent_to_omnetpp(ini, ned, place, tmp_path):
    message = refusal(tmp_path, ini, ned)
    assert message.startswith(f"{place}: the embedded kernel does not support ")
    assert message.endswith("; use --kernel omnetpp")


def warnings(folder, *arguments, **options):
    return [each.replace(f"{folder}/", "") for each in resolve(folder, *arguments, **options).warnings]


@pytest.mark.parametrize(
    "rest", ["**.load = ${0.01, 0.02}", "[A]\n[B]\n**.load = 0.01"], ids=["sweep", "configurations"]
)
def test_a_key_that_matches_in_no_run_is_reported(rest, tmp_path):
    assert warnings(tmp_path, f"{CLUSTER}*.host[12].source.bytes = 8B\n{rest}") == [
        "omnetpp.ini:4: *.host[12].source.bytes matches nothing: no module has such an index or type"
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "*.host[12].source.bytes = 8B\n*.hostsPerSwitch = ${4, 5}",
        "*.host[12].source.bytes = 8B\n[Large]\n*.hostsPerSwitch = 5",
        '**.selector.longFrom = 8B\n**.routing = "${UD, UD_ITB_ML}"',
        "**.load = 0.01\n*.host[*].source.* = default",
    ],
)
def test_a_key_for_another_run_is_not_reported(lines, tmp_path):
    assert warnings(tmp_path, CLUSTER + lines) == []


def test_a_misspelt_key_is_refused_in_a_sweep_and_in_a_base(tmp_path):
    message = refusal(tmp_path, f"{CLUSTER}**.byts = 8B\n[A]\n**.load = ${{0.01, 0.02}}", name="A")
    assert message == "omnetpp.ini:4: **.byts matches no parameter; the nearest is 'bytes'"


def test_lines_without_effect_are_reported(tmp_path):
    ini = "**.a = 2\n*.x.a = 3\n*.fixed = 4\nresult-dir = out"
    ned = f"{NODE}network N {{ int fixed = 1;\nx.aa = 5; submodules: x: Node; }}"
    assert warnings(tmp_path, ini, ned) == [
        "omnetpp.ini:3: *.x.a has no effect; line 2 matches first",
        "omnetpp.ini:4: *.fixed has no effect; n.ned:2 fixes the value",
        "omnetpp.ini:5: result-dir has no effect; cowsim names the files, in --out",
        "n.ned:3: x.aa matches no parameter; the nearest is 'a'",
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"omnetpp.ini": f"{CLUSTER}**.laod = 1"},
            "omnetpp.ini:4: **.laod matches no parameter; the nearest is 'load'",
        ),
        ({"omnetpp.ini": "network = N", "n.ned": "network N {\nint a = 1\n}"}, "n.ned:3: unexpected '}'"),
        ({"omnetpp.ini": f"{CLUSTER}**.load = -1"}, "omnetpp.ini:4: "),
    ],
    ids=["ini", "ned", "value that a model refuses"],
)
def test_the_command_ends_with_status_2_and_writes_nothing(files, expected, tmp_path):
    done = cowsim("run", write_files(tmp_path, files), "--out", tmp_path / "out", status=2)
    assert expected in done.stderr
    assert not list(tmp_path.rglob("*.sca"))
