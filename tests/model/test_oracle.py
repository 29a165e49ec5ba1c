"""The flit-by-flit oracle, and the C++ tests that compare the model with it."""

import os
import subprocess

import pytest

from support import REPLAY, ROOT

PROGRAMS = ROOT / "build" / "release" / "tests" / "cpp"
CASES = sorted(case.parent.name for case in REPLAY.glob("*/expected.csv"))


def run_program(name, *arguments, **options):
    if not (PROGRAMS / name).exists():
        pytest.skip(f"{name} is not built; make test needs GoogleTest and the sanitizers for it")
    return subprocess.run([PROGRAMS / name, *arguments], capture_output=True, text=True, **options)


def run_oracle(case):
    options = REPLAY / case / "options.txt"
    timing = options.read_text().split() if options.exists() else []
    return run_program("cowsim-oracle", REPLAY / case / "links.txt", REPLAY / case / "packets.csv", *timing)


@pytest.mark.parametrize("case", CASES)
def test_oracle_gives_the_replay_cases(case):
    assert run_oracle(case).stdout == (REPLAY / case / "expected.csv").read_text()


def test_oracle_deadlocks_on_the_ring():
    assert run_oracle("deadlock").returncode == 3


@pytest.mark.parametrize(("program", "scenarios"), [("cowsim-tests", 4000), ("cowsim-tests-sanitized", 400)])
def test_cpp_tests_pass(program, scenarios):
    done = run_program(program, env={**os.environ, "COWSIM_SCENARIOS": str(scenarios)})
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[       OK ] Oracle.ModelAgreesToTheCycleWithTiesShuffledToo" in done.stdout
