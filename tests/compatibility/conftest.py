import shutil

import pytest

from compatibility.release import RELEASED
from support import ROOT


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's copy of the release's examples and studies, beside today's program."""
    for name in ("bin", "ned", "src"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("examples", "simulations"):
        shutil.copytree(RELEASED / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path
