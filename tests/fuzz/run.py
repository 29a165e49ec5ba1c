"""Runs each target under libFuzzer for a while. What it learns stays in build/fuzz/work for the next time."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from fuzz.targets import LARGEST_SEED, TARGETS, TESTS
from support import ROOT

BUILD = ROOT / "build" / "fuzz"
HANG_SECONDS = 60


def fuzz(name, seconds):
    folder = BUILD / "work" / name
    for part in ("corpus", "scratch"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[name].seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    program = (
        [sys.executable, "-m", "fuzz.guided"] if TARGETS[name].read else [BUILD / "tests/cpp/cowsim-fuzz"]
    )
    limits = [f"-max_total_time={seconds}", f"-timeout={HANG_SECONDS}", f"-max_len={LARGEST_SEED}"]
    with (folder / "log").open("w") as log:
        done = subprocess.run(
            [*program, folder / "corpus", *limits, f"-artifact_prefix={folder}/", "-print_final_stats=1"],
            cwd=folder / "scratch",
            env=os.environ | {"COWSIM_FUZZ_TARGET": name, "PYTHONPATH": str(TESTS)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    text = (folder / "log").read_text(errors="replace")
    inputs, covered = (
        ["0", *re.findall(figure, text)][-1] for figure in (r"executed_units: (\d+)", r"cov: (\d+)")
    )
    verdict = "ok" if done.returncode == 0 else f"FAILED: see {folder / 'log'}"
    print(f"{name:16}{inputs:>10} inputs{covered:>7} edges  {verdict}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    asked = parser.parse_args()
    if asked.seconds < 1 or not set(asked.targets) <= set(TARGETS):
        parser.error(f"give a second or more, and targets among {', '.join(TARGETS)}")
    with ThreadPoolExecutor(asked.jobs) as pool:
        passed = list(pool.map(partial(fuzz, seconds=asked.seconds), asked.targets or TARGETS))
    sys.exit(not all(passed))
