"""What the tests share: places, and running the command as a user does."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
REPLAY = ROOT / "tests" / "replay"
COWSIM = Path(sys.executable).with_name("cowsim")


def cowsim(*arguments, status=0, **options):
    done = subprocess.run([COWSIM, *map(str, arguments)], capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cowsim_json(*arguments, **options):
    return json.loads(cowsim(*arguments, "--json", **options).stdout)
