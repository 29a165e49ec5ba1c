"""Runs opp_charttool for each JSON list of arguments on stdin: its imports take longer than a chart."""

import json
import runpy
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

for line in sys.stdin:
    sys.argv = [shutil.which("opp_charttool"), *json.loads(line)]
    status, output = 0, StringIO()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        status = ending.code or 0
    print(json.dumps([status, output.getvalue()]), flush=True)
