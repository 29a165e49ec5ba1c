"""The release's manual, examples and ini files run unchanged."""

import os
import shlex
import subprocess

import pytest

from compatibility.release import RELEASED, recorded
from cowsim import config
from omnetpp_support.kernels import COWSIM_RUN, call
from omnetpp_support.records import scalars
from project.manual import PAGES, Block, blocks_of, quick_form
from support import COWSIM, ROOT

MANUAL = {page: [Block(**block) for block in blocks] for page, blocks in recorded("manual").items()}
TODAY = {
    line
    for page in PAGES
    for block in blocks_of(page)
    if block.language == "sh" and not block.notes
    for line in quick_form(block).splitlines()
}


def sessions():
    for page, blocks in MANUAL.items():
        for needs in sorted({block.notes.get("needs", "") for block in blocks}):
            marks = [getattr(pytest.mark, needs)] if needs else []
            yield pytest.param(page, needs, marks=marks, id=f"{page} {needs}".strip())


@pytest.mark.parametrize(("page", "needs"), list(sessions()))
def test_a_page(page, needs, project, cli, monkeypatch):
    monkeypatch.setenv("PATH", str(COWSIM.parent), prepend=os.pathsep)
    names = {}
    for block in MANUAL[page]:
        if "file" in block.notes:
            (project / block.notes["file"]).write_text(block.text)
        elif block.notes.get("needs", "") != needs:
            continue
        elif block.language == "python":
            exec(block.text, names)
        else:
            for line in filter(str.strip, quick_form(block).splitlines()):
                if line.startswith("cowsim reproduce") and line in TODAY:
                    continue  # it reads no file of the user's, and the test of today's manual runs it
                if line.startswith("cowsim ") and " > " not in line:
                    cli("", *shlex.split(line)[1:], status=int(block.notes.get("status", 0)))
                else:
                    subprocess.run(["bash", "-e", "-c", line], check=True)


@pytest.mark.parametrize(
    "ini", sorted(RELEASED.glob("simulations/*/omnetpp.ini")), ids=lambda ini: ini.parent.name
)
def test_a_studys_ini_file_resolves(ini):
    bases = config.config_names(RELEASED / "simulations" / "paper.ini")
    names = [name for name in config.config_names(ini) if name not in bases]
    # The quick forms differ from the others only in their values, and are far smaller.
    for name in [name for name in names if name.endswith("Quick")] or names:
        assert config.resolve(config.list_runs(ini, name)[0]).warnings == ()
    assert names


@pytest.mark.omnetpp
def test_the_extension_builds_and_runs(project):
    folder = project / "examples" / "extension"
    call("make", f"COWSIM={ROOT}", cwd=folder)
    for name in ("Chain", "Distances"):
        call(COWSIM_RUN, "-u", "Cmdenv", "-c", name, cwd=folder)
    (chain,) = folder.glob("results/Chain-*.sca")
    assert scalars(chain, "middle.crossbar")["forwarded:count"] > 500
    always, far, never = sorted(
        (scalars(file, "monitor")["itbsPerMessage"] for file in folder.glob("results/Distances-*.sca")),
        reverse=True,
    )
    assert always > far > never == 0
