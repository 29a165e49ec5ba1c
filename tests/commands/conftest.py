import json
import logging
import sys
from types import SimpleNamespace

import pytest

from cowsim.cli import main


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
