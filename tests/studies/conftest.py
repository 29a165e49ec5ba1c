import json
import re
import shutil
import sys

import pytest

from cowsim import cli, paths


@pytest.fixture(scope="session")
def short_simulations(tmp_path_factory):
    """The studies' own files, with so few messages that only their mechanics can be tested."""
    folder = shutil.copytree(
        paths.SIMULATIONS, tmp_path_factory.mktemp("short") / "simulations", ignore=lambda *_: ["results"]
    )
    paper = folder / "paper.ini"
    text = re.sub(r"(?i)(messages = )\d+", r"\g<1>1500", paper.read_text())
    text = re.sub(r"(warmupFactor = )\d+", r"\g<1>50", text)
    paper.write_text(re.sub(r"(resolution = ).*", r"\g<1>0.2", text))
    for pulse in (folder / "figure7" / "omnetpp.ini", folder / "causes" / "plain.ini"):
        text = re.sub(r"([\d.]+)ms", lambda time: f"{float(time[1]) * 25}us", pulse.read_text())
        pulse.write_text(text.replace("seriesMessages = 1000", "seriesMessages = 25"))
    return folder


@pytest.fixture
def reproduce(short_simulations, monkeypatch, capsys):
    """Runs `cowsim reproduce --json` on those, in this process. Gives the answer, or else the error."""
    monkeypatch.setattr(paths, "SIMULATIONS", short_simulations)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["cowsim", "reproduce", "--json", "-j", "1", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return json.loads(printed.out) if printed.out else printed.err

    return run
