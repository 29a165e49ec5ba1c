import json
import logging
import os
import shutil
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from cowsim.cli import main
from support import CORPUS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ["COWSIM_NO_HEARTBEAT"] = "1"  # or a busy machine would add lines to stderr

HAS_OMNETPP = shutil.which("opp_run") is not None
NEEDS = {
    "omnetpp": (HAS_OMNETPP, "OMNeT++ is not on the PATH"),
    "inet": (HAS_OMNETPP and "INET_ROOT" in os.environ, "needs OMNeT++ on the PATH and INET_ROOT"),
    "corpus": (CORPUS.is_dir(), "../shared/corpus is absent"),
}


def pytest_runtest_setup(item):
    for marker, (present, reason) in NEEDS.items():
        if not present and item.get_closest_marker(marker):
            pytest.skip(f"{item.nodeid}: {reason}")


def pytest_collection_modifyitems(items):
    # The longest by far starts first, and the other workers take the rest meanwhile.
    items.sort(key=lambda item: item.path.name != "test_installing.py")


@pytest.fixture
def cli(monkeypatch, capsys, caplog, tmp_path):
    """Runs the command in this process, in a scratch folder. With --json, stdout must be one JSON value."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.WARNING, "cowsim")

    def call(line, *more, status=0):
        arguments = [*line.split(), *map(str, more)]
        monkeypatch.setattr(sys, "argv", ["cowsim", *arguments])
        caplog.clear()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, out + err
        value = json.loads(out, parse_constant=pytest.fail) if "--json" in arguments and out else None
        return SimpleNamespace(out=out, err=err + caplog.text, json=value)

    return call
