"""Past a limit the readers refuse, and below it they work."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.differential import write_files
from config.projects import CLUSTER, modules, refusal, resolve, value
from cowsim import config
from cowsim.config import library, network, sweep
from cowsim.errors import InputError

P = "network N { int p; }"


def chain(template, length):
    return "\n".join(template.format(n=n, next=n + 1) for n in range(length))


PAST = {
    "include cycle": ("include omnetpp.ini", P, "includes itself"),
    "ini size": ("#" * 2**22, P, "limit of 4 MiB"),
    "pattern length": ("*" + "a" * 1000 + ".p = 1", P, "limit of 1000 characters"),
    "stars in a name": ("*." + "a**" * 5 + " = 1", P, "limit of 4 **"),
    "range": ("*.p = ${1..1e18}", P, "limit of 100,000 values"),
    "product": ("*.p = " + "${1..100}+" * 9, P, "limit of 100,000 combinations"),
    "repeat": ("repeat = 100001", P, "from 1 to 100,000"),
    "variables": ("*.p = " + "${1}" * 101, P, "limit of 100 iteration variables"),
    "growing variables": (
        chain("*.v{n} = ${{v{next}=$v{n}$v{n}}}", 60) + "\n*.w=${v0=x}",
        P,
        "limit of 1048576",
    ),
    "sum": ("*.p = " + "1+" * 5000 + "1", P, "limit of 100 operators"),
    "signs": ("*.p = " + "-" * 5000 + "1", P, "limit of 100 operators"),
    "calls": ("*.p = " + "int(" * 5000 + "1" + ")" * 5000, P, "limit of 100 operators"),
    "condition": ("", "network N { submodules: x: N if " + "!" * 5000 + "true; }", "limit of 100 operators"),
    "power": ("*.p = 9^9^9", P, "64 bits"),
    "digits": ("*.p = " + "9" * 5000, P, "too many digits"),
    "string": (
        "",
        'network N { string s40 = "x"; ' + chain("string s{n} = s{next} + s{next};", 40) + "}",
        "limit of 1048576",
    ),
    "parameters": (
        "",
        "network N { int p999 = 0; " + chain("int p{n} = p{next};", 999) + "}",
        "limit of 100",
    ),
    "inheritance": (
        "",
        chain("module T{n} extends T{next} {{}}", 999) + "network N extends T0 {}",
        "limit of 50",
    ),
    "inheritance cycle": ("", "network N extends M {} module M extends N {}", "extends itself"),
    "recursion": ("", "network N { submodules: x: N; }", "nest deeper than the limit of 50"),
    "vector": ("", "module M {} network N { submodules: x[10^12]: M; }", "limit of 10,000,000"),
    "nested vectors": (
        "",
        chain("module T{n} {{ submodules: x[100]: T{next}; }}", 9) + "module T9 {} network N extends T0 {}",
        "limit of 10,000,000",
    ),
    "gates": ("", "network N { gates: input in[10^12]; }", "the limit is 10,000,000"),
    "gates in all": (
        "",
        "simple M { @model(M); gates: inout port[30000]; }"
        "network N { submodules: m[999]: M; connections allowunconnected: }",
        "limit of 10,000,000",
    ),
    "ports": (
        "",
        "simple M { @model(M); gates: inout port[40000]; }"
        "network N { submodules: m: M; connections allowunconnected: }",
        "limit of 32,767",
    ),
    "loop": ("", "network N { connections: for i=0..10^12 {} }", "limit of 5,000,000 passes"),
    "clauses": ("", "network N { connections: " + "if true, " * 999 + "if true {} }", "limit of 50"),
    "property": ("", "network N { @a" + "(" * 5000 + ")" * 5000 + "; }", "unexpected '('"),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(name, tmp_path):
    ini, ned, cause = PAST[name]
    assert cause in refusal(tmp_path, ini, ned)


def test_depth_of_includes(tmp_path):
    files = {f"{n}.ini": f"include {n + 1}.ini" for n in range(1, 30)}
    assert "20 deep" in refusal(tmp_path, "include 1.ini", P, **files)
    assert value(resolve(tmp_path, "include 1.ini", P, **files | {"20.ini": "*.p = 7"}), "N.p") == "7"


def test_number_of_includes(tmp_path):
    files = {f"{n}.ini": f"include {n + 1}.ini\n" * 9 for n in range(1, 15)} | {"15.ini": ""}
    assert "limit of 1000 includes" in refusal(tmp_path, "include 1.ini", P, **files)


def test_depth_of_configurations(tmp_path):
    ini = "*.p = 7\n" + chain("[C{n}]\nextends = C{next}", 1000) + "\n[C1000]"
    assert "limit of 100" in refusal(tmp_path, ini, P, name="C0")
    assert value(resolve(tmp_path, ini, P, name="C910"), "N.p") == "7"


def test_dependent_ranges_count_towards_the_limit_of_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "MOST_RUNS", 100)
    assert "limit of 100 combinations" in refusal(tmp_path, "*.p = ${i=1..50} + ${j=1..$i}", P)


def test_loops_count_over_all_modules(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "MOST_LOOP_PASSES", 100)
    ned = "module M { int k = index; connections: for i=1..50 {} } network N { submodules: m[3]: M; }"
    assert "limit of 100 passes" in refusal(tmp_path, "", ned)


def test_number_of_ned_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "MOST_NED_FOLDERS", 50)
    files = {f"parts/{n}/notes.txt": "" for n in range(60)}
    assert "limit of 50 folders" in refusal(tmp_path, "ned-path = parts", P, **files)


def test_the_limits_of_expressions_and_parameters_together(tmp_path):
    ned = "network N { int p90 = 0; " + chain("int p{n} = p{next}" + "+1" * 90 + ";", 90) + "}"
    assert "too long a chain of parameters" in refusal(tmp_path, "", ned)


def test_brackets_alone_have_no_limit(tmp_path):
    assert value(resolve(tmp_path, "*.p = " + "(" * 3000 + "7" + ")" * 3000, P), "N.p") == "7"


def test_a_pattern_does_not_backtrack(tmp_path):
    ini = f'*.p = "{"a" * 200}" =~ "{"*a" * 40}b" ? 1 : 0'
    assert value(resolve(tmp_path, ini, P), "N.p") == "0"


def test_a_key_for_each_of_thousands_of_modules(tmp_path):
    ned = "module M { int p; } network N { submodules: m[3000]: M; }"
    found = modules(resolve(tmp_path, chain("**.m[{n}].p = {next}", 3000), ned))
    assert [found[f"N.m[{n}]"][0][3] for n in range(3000)] == [str(n + 1) for n in range(3000)]


WORDS = (
    'network N module { } ( ) [ ] ; : = . .. ** * , " \\ $ ${ # // \n \n\t @ a 1 1.5 s int port ++ <--> '
    "for if like < > default submodules connections gates extends include [General] ! \0"
)
NED = (
    "module M { int a = default(1) ; gates : inout port [ ] ; connections allowunconnected : } "
    "network N { submodules : m [ 2 ] : M { a = default( index ) ; } connections : for i = 0 .. 1 { "
    "m [ i ] . port ++ <--> { delay = 1 s ; } <--> m [ 1 - i ] . port ++ ; } }"
)
INI = (
    "[General] \nnetwork = N \n** . a = ${ x = 1 .. 3 , 5 } + ${ 1 , 2 , 3 , 4 ! x } \nconstraint = "
    "$x > 1 \nsim-time-limit = 1 s"
)
EDITS = st.lists(st.tuples(st.integers(0, 99), st.sampled_from(["", *WORDS.split(" ")])), max_size=2)


def edited(text, edits, separator):
    words = text.split(" ")
    for at, word in edits:
        words[at % len(words)] = word
    return separator.join(words)


@given(ini=EDITS, ned=EDITS)
def test_damaged_files_resolve_or_are_refused_with_their_place(tmp_path_factory, ini, ned):
    folder = tmp_path_factory.mktemp("damaged")
    path = write_files(folder, {"omnetpp.ini": edited(INI, ini, ""), "n.ned": edited(NED, ned, " ")})
    try:
        manifests = [config.resolve(run) for run in config.list_runs(path)]
    except InputError as error:
        assert ini or ned
        assert error.file.parent == folder
    else:
        assert all("\nmodule -1 N " in manifest.text for manifest in manifests)


def test_a_thousand_switches(tmp_path):
    text = resolve(tmp_path, CLUSTER.replace("ring:3", "torus:32x32")).text
    assert text.count("\nlink ") == 2 * (2 * 1024 + 4096)
