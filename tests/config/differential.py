"""Asks our readers and real OMNeT++ the same questions.

A file in cases/ holds cases that start with `=== name`. A case's text is its omnetpp.ini, up to any
`--- file` line, which starts another file. What OMNeT++ answered is kept in recorded/; to renew it:

    .venv/bin/python tests/config/differential.py
"""

import json
import re
import shlex
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

from cowsim import config
from cowsim.building.built import build_network
from cowsim.building.component import OWN
from cowsim.errors import InputError
from cowsim.resultfile import split

HERE = Path(__file__).parent
ERROR = "error"
UNSUPPORTED = "unsupported"


def read_cases(kind):
    """The files of the case `common` are added to every other."""
    whole = (HERE / "cases" / f"{kind}.txt").read_text(encoding="utf-8")
    if kind == "expressions":
        return {line: _expression_case(line) for line in re.findall(r"(?m)^\w.*", whole)}
    _, *parts = re.split(r"(?m)^=== (.*)\n", whole)
    cases = {}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        files = ["omnetpp.ini", *re.split(r"(?m)^--- (.*)\n", text)]
        assert name not in cases
        cases[name] = dict(zip(files[::2], files[1::2], strict=True))
    common = cases.pop("common", {})
    return {name: common | files for name, files in cases.items()}


def recorded(kind):
    return json.loads((HERE / "recorded" / f"{kind}.json").read_text(encoding="utf-8"))


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "omnetpp.ini"


def opp_run(ini, *arguments):
    command = ["opp_run", "-u", "Cmdenv", "-s", ini.name, *arguments]
    return subprocess.run(
        command, cwd=ini.parent, input="", capture_output=True, errors="replace", timeout=60
    )


def _arguments(ini):
    """A first line such as `# -c Name -r 0..3 --key=value` gives the command line."""
    first = ini.read_text(encoding="utf-8").partition("\n")[0]
    return shlex.split(first[1:]) if first.startswith("# -") else []


def our_runs(ini):
    arguments = _arguments(ini)
    given = dict(pairwise(arguments))
    overrides = [each[2:] for each in arguments if each.startswith("--")]
    return config.list_runs(ini, given.get("-c", "General"), given.get("-r", ""), overrides)


def ours(question, ini):
    try:
        return question(ini)
    except config.UnsupportedError:
        return UNSUPPORTED
    except InputError:
        return ERROR


def our_listing(ini):
    return config.run_listing(our_runs(ini)).splitlines()


def their_listing(ini):
    done = opp_run(ini, "-q", "runs", *_arguments(ini))
    return ERROR if done.returncode else done.stdout.splitlines()


def _our_wires(module, path):
    paths = {OWN: path} | {child.position: f"{path}.{child.full_name}" for child in module.body.children}
    for start, (end, _) in module.body.wires.items():
        ends = (f"{paths[at]}.{gate}{'' if index is None else [index]}" for at, gate, index in (start, end))
        yield " --> ".join(ends)
    for child in module.body.children:
        yield from _our_wires(child, paths[child.position])


def _our_parameters(manifest):
    profiles, paths = [], []
    for record, *tokens in map(split, manifest.text.splitlines()):
        if record == "profile":
            profiles.append([])
        elif record == "record":
            profiles[-1].append(tokens)
        elif record == "module":
            paths.append(tokens[1] if tokens[0] == "-1" else f"{paths[int(tokens[0])]}.{tokens[1]}")
            yield from (f"{paths[-1]}.{name} = {value}" for name, value, *_ in profiles[int(tokens[2])])


def our_network(ini):
    """The type and parameters of each module and channel, then the connections."""
    run = our_runs(ini)[0]
    network = build_network(run, [ini.parent]).network
    return [
        *sorted(_our_parameters(config.resolve(run, [ini.parent]))),
        *sorted(_our_wires(network, network.name)),
    ]


def _their_wires(log):
    paths, gates = {}, {}
    for record, *tokens in (split(line) for line in log.splitlines() if line[:3] in ("MC ", "GC ", "CC ")):
        field = dict(zip(tokens[::2], tokens[1::2], strict=True))
        if record == "MC":
            paths[field["id"]] = f"{paths[field['pid']]}.{field['n']}" if "pid" in field else field["n"]
        elif record == "GC":
            index = f"[{field['i']}]" if "i" in field else ""
            gates[field["m"], field["g"]] = f"{paths[field['m']]}.{field['n']}{index}"
        else:
            yield f"{gates[field['sm'], field['sg']]} --> {gates[field['dm'], field['dg']]}"


def their_network(ini):
    files = ["--output-scalar-file=out.sca", "--record-eventlog=true", "--eventlog-file=out.elog"]
    if opp_run(ini, "-r", "0", "-n", ".", *files, *_arguments(ini)).returncode:
        return ERROR
    scalars = ini.with_name("out.sca")
    lines = scalars.read_text(encoding="utf-8").splitlines() if scalars.exists() else []
    parameters = ["{1}.{2} = {3}".format(*split(line)) for line in lines if line.startswith("par ")]
    return [
        *sorted(parameters),
        *sorted(set(_their_wires(ini.with_name("out.elog").read_text(encoding="utf-8")))),
    ]


def _expression_case(line):
    """A line such as `double s: 1ms + 2us` is a network with one parameter."""
    declaration, _, expression = line.partition(": ")
    kind, *unit = declaration.split()
    ned = f"network N {{ {kind} p {''.join(f'@unit({each})' for each in unit)}; }}"
    return {"omnetpp.ini": f"network = N\n*.p = {expression}\n", "n.ned": ned}


def our_value(ini):
    """The parameter as it is recorded, and a double also exactly."""
    lines = [split(line) for line in config.resolve(config.list_runs(ini)[0]).text.splitlines()]
    shown = [line[2] for line in lines if line[:2] == ["record", "p"]]
    return shown + [repr(float(line[3])) for line in lines if line[:3] == ["par", "p", "double"]]


def their_value(ini):
    is_double = "double" in ini.with_name("n.ned").read_text()
    exactly = ["--output-scalar-precision=17", f"--*.p.param-record-as-scalar={str(is_double).lower()}"]
    if opp_run(ini, "--output-scalar-file=out.sca", *exactly).returncode:
        return ERROR
    lines = [split(line) for line in ini.with_name("out.sca").read_text(encoding="utf-8").splitlines()]
    shown = [line[3] for line in lines if line[:3] == ["par", "N", "p"]]
    return shown + [repr(float(line[3])) for line in lines if line[:1] == ["scalar"]]


# For each file of cases, how to ask us and how to ask OMNeT++.
QUESTIONS = {
    "expressions": (our_value, their_value),
    "sweeps": (our_listing, their_listing),
    "networks": (our_network, their_network),
}


def ask_omnetpp(kind, folder):
    cases = enumerate(read_cases(kind).items())
    return {name: QUESTIONS[kind][1](write_files(folder / str(n), files)) for n, (name, files) in cases}


def record(kind):
    with tempfile.TemporaryDirectory() as scratch:
        answers = ask_omnetpp(kind, Path(scratch))
    lines = (json.dumps({name: answer}, ensure_ascii=False)[1:-1] for name, answer in answers.items())
    (HERE / "recorded" / f"{kind}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    for each in QUESTIONS:
        record(each)
