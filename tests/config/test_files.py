"""Where relative paths start, files as people save them, and what is kept between runs."""

import os
import random
import subprocess
import sys

import pytest

from config.differential import write_files
from config.projects import CLUSTER, records, resolve, value
from cowsim import config
from cowsim.config import grammar, parser
from cowsim.ned.faults import Fault, Place

READER = (
    'module Reader { string file @inputFile = default("default.txt"); string log @outputFile = default(""); }'
)


def test_paths_start_at_the_file_that_names_them(tmp_path, monkeypatch):
    files = {
        "study/omnetpp.ini": 'network = N\ninclude ../base/base.ini\n*.r[0].file = "own.txt"',
        "study/n.ned": "network N { submodules: r[5]: Reader; }",
        "base/base.ini": 'ned-path = ../parts\n*.r[1].file = "base.txt"\ninclude more/more.ini',
        "base/more/more.ini": '*.r[2].file = "../more.txt"\n*.r[2].log = "out/log.csv"',
        "parts/reader.ned": READER,
    }
    inputs = ["study/own.txt", "base/base.txt", "base/more.txt", "here/given.txt", "parts/default.txt"]
    write_files(tmp_path, files | dict.fromkeys(inputs, ""))
    monkeypatch.chdir(tmp_path / "here")
    manifest = config.resolve(
        config.list_runs("../study/omnetpp.ini", overrides=['*.r[3].file="given.txt"'])[0]
    )
    assert manifest.input_files == tuple(tmp_path / name for name in inputs)
    assert manifest.output_files == (tmp_path / "base/more/out/log.csv",)


def test_a_topology_named_in_an_included_file(tmp_path):
    files = {"nets/net.ini": '*.topology = "links.txt"', "nets/links.txt": "0 1\n1 2\n"}
    manifest = resolve(tmp_path, "network = cowsim.networks.Cluster\ninclude nets/net.ini", **files)
    assert sum(name.startswith("switch[") for _, name, *_ in records(manifest, "module")) == 3


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(way, tmp_path):
    files = {
        "omnetpp.ini": "[Config A]\nnetwork = N\ninclude more.ini # größe\n",
        "more.ini": "*.p = ${t = 1 .. 2} ms\n",
        "n.ned": "// größe\nnetwork N\n{\n    double p @unit(s);\n}\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(SAVED[way](text))
    runs = config.list_runs(tmp_path / "omnetpp.ini", "A")
    assert [value(config.resolve(run), "N.p") for run in runs] == ["0.001", "0.002"]


@pytest.mark.parametrize("text", ['a"b', "${x}", "back\\slash # no comment", "two\nlines", "größe", ""])
def test_text_stays_text(text, tmp_path):
    assert (
        value(resolve(tmp_path, f"*.s = {config.ned_string(text)}", "network N { string s; }"), "N.s") == text
    )


def test_edits_are_seen_by_the_same_process(tmp_path):
    for ini, ned, expected in [("1", "1", "2"), ("20", "1", "21"), ("20", "300", "320")]:
        network = f"network N {{ int a; int sum = a + {ned}; }}"
        assert (
            value(resolve(tmp_path, "include a.ini", network, **{"a.ini": f"*.a = {ini}"}), "N.sum")
            == expected
        )


@pytest.mark.parametrize("text", ["0", "32B", "6.25ns", "2.0 ms", "1e3", "1e-3s", "1e3B", '"a\\tb"', "false"])
def test_literals_are_read_as_the_grammar_reads_them(text):
    assert repr(parser.parse_expression(text, Place()).tree) == repr(grammar.parse_tree(text))


def test_arithmetic_is_read_as_the_grammar_reads_it():
    def reading(parse, text):
        try:
            return repr(parse(text))
        except Fault as fault:
            return str(fault)

    chance = random.Random(1)
    numbers = ["0", "7", "12", "0.05", "6.25"] * 4 + [
        "010",
        "00",
        "1.",
        ".5",
        "1..2",
        "9" * 20,
        "-3",
        "()",
        "1 2",
    ]
    operators = ["+", "-", "*", "/", " + ", " -", "- ", " * ", " / "] * 3 + ["**", "//", "--", "++", ""]

    def expression(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(numbers)
        text = expression(depth - 1) + chance.choice(operators) + expression(depth - 1)
        return f"({text})" if chance.random() < 0.3 else text

    for text in (expression(chance.randint(1, 3)) for _ in range(500)):
        ours = reading(lambda text: parser.parse_expression(text, Place()).tree, text)
        assert ours == reading(grammar.parse_tree, text), text


def test_our_own_types_are_kept_parsed_and_a_damaged_cache_does_no_harm(tmp_path):
    ini = write_files(tmp_path, {"omnetpp.ini": CLUSTER + "**.source.load = 0.05 / (32 + 6) * 32\n"})
    script = (
        "import sys; from cowsim import config; manifest = config.resolve(config.list_runs(sys.argv[1])[0]);"
        "print('lark' in sys.modules, manifest.model_text, end='')"
    )

    def start():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-c", script, ini], env=environment, text=True)

    expected = config.resolve(config.list_runs(ini)[0]).model_text
    assert start() == f"True {expected}"
    assert start() == f"False {expected}"
    for kept in (tmp_path / "cache" / "cowsim").glob("[A-Z]*"):
        kept.write_bytes(kept.read_bytes()[:-20])
    assert start() == f"True {expected}"
