"""`make run`, and the same report from an installed wheel and from a git URL."""

import shutil
import site
import subprocess
import sys
import venv

import pandas as pd

from support import REPLAY, ROOT

PIP_OPTIONS = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, folder):
    """Into a new environment, which borrows only the dependencies from this one."""
    venv.create(folder)
    packages = next(folder.glob("lib/*/site-packages"))
    dependencies = {*site.getsitepackages(), *(path for path in sys.path if path.endswith("site-packages"))}
    (packages / "dependencies.pth").write_text("\n".join(sorted(dependencies)))
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", *PIP_OPTIONS, "--ignore-installed", source, cwd=folder)
    assert run(python, "-c", "import cowsim.paths as p; print(p.ROOT)", cwd=folder).startswith(str(folder))
    return folder / "bin" / "cowsim"


def repository_of_the_working_tree(folder):
    for name in ("analysis", "ned", "simulations", "src"):
        built = shutil.ignore_patterns("results", "__pycache__", "*.so")
        shutil.copytree(ROOT / name, folder / name, ignore=built)
    for name in ("CMakeLists.txt", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qmcopy", cwd=folder)
    return f"git+{folder.as_uri()}"


def test_make_run_a_wheel_and_a_git_url_give_the_same_report(tmp_path):
    out = tmp_path / "paper"
    run("make", "run", f"OUT={out}", cwd=ROOT)
    tables = pd.read_csv(out / "tables.csv")
    assert len(tables) == 72
    assert tables.avg.notna().all()

    run(sys.executable, "-m", "pip", "wheel", *PIP_OPTIONS, "-w", tmp_path, ROOT, cwd=tmp_path)
    sources = {
        "wheel": next(tmp_path.glob("cowsim-*.whl")),
        "git": repository_of_the_working_tree(tmp_path / "clone"),
    }
    for name, source in sources.items():
        cowsim = install(source, tmp_path / name)
        # An identical kernel reuses the stored runs, so some are taken away.
        for file in [*sorted(out.rglob("*.sca"))[::25], out / "report.html", out / "tables.csv"]:
            file.unlink()
        run(cowsim, "reproduce", "--quick", "--out", out, cwd=tmp_path)
        assert pd.read_csv(out / "tables.csv").equals(tables)
        assert "Figure 7" in (out / "report.html").read_text()
        case = REPLAY / "short-light"
        replayed = run(cowsim, "replay", case / "links.txt", case / "packets.csv", cwd=tmp_path)
        assert replayed == (case / "expected.csv").read_text()
        ring = ("allreduce:ring:1048576", "--ranks", "64", "--on", "clos:8:4:8", "--host", "marenostrum5")
        assert "of the critical path" in run(cowsim, "app", *ring, cwd=tmp_path)
