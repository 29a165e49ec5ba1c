"""Every command in the manual runs, and every link in it leads somewhere."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from project.manual import PAGES, blocks_of, quick_form
from support import COWSIM, ROOT

NOTES = {"needs", "file", "quick", "status", "tested by"}


def runnable(block):
    return block.language in ("sh", "python") and not block.notes.keys() & {"tested by", "file"}


def sessions():
    for page in PAGES:
        for needs in {block.notes.get("needs", "") for block in blocks_of(page) if runnable(block)}:
            marks = [getattr(pytest.mark, needs)] if needs else []
            yield pytest.param(page, needs, marks=marks, id=f"{page} {needs}".strip())


@pytest.fixture
def checkout(tmp_path):
    for name in ("bin", "docs", "ned", "src", "tests", ".venv"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("examples", "simulations"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("results", "out"))
    return tmp_path


@pytest.mark.parametrize(("page", "needs"), sorted(sessions(), key=lambda session: session.id))
def test_the_commands_of_a_page_run_in_order(page, needs, checkout):
    path = os.pathsep.join([str(COWSIM.parent), str(ROOT / "bin"), os.environ["PATH"]])

    def run(command, status=0):
        environment = {**os.environ, "PATH": path}
        done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)
        assert done.returncode == status, f"{command[-1]}\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr

    script = ""
    for block in blocks_of(page):
        if "file" in block.notes:
            file = checkout / block.notes["file"]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block.text)
        elif runnable(block) and block.notes.get("needs", "") in ("", needs):
            if block.language == "python":
                script += block.text
            else:
                run(["bash", "-e", "-c", quick_form(block)], int(block.notes.get("status", 0)))
    if script:
        run([sys.executable, "-c", script])


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_blocks_are_labelled_and_its_links_lead_somewhere(page):
    for block in blocks_of(page):
        assert block.language not in ("", "bash", "shell", "console"), block.text
        assert block.notes.keys() <= NOTES
        assert (ROOT / block.notes.get("tested by", "")).exists()
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", (ROOT / page).read_text()):
        assert (ROOT / page).parent.joinpath(target).exists(), target
