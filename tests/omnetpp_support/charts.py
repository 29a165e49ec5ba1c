"""Draws .anf files with opp_charttool."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from omnetpp_support.kernels import omnetpp_root
from support import ROOT

_IMPORTS = "import omnetpp.scave.analysis, omnetpp.scave.results"


def copy_project(folder):
    """What an .anf file needs around it, without any results."""
    for name in ("simulations", "python"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("results"))
    shutil.copy(ROOT / ".project", folder)
    return folder


@contextmanager
def charttool():
    """Gives a function that draws an .anf file into a folder, and checks that each chart shows data."""
    # OMNeT++'s own Python comes first, as its setenv has it.
    path = os.pathsep.join([str(omnetpp_root() / ".venv" / "bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    if shutil.which("opp_charttool") is None or shutil.which("python3", path=path) is None:
        pytest.skip("the charts need opp_charttool, and this OMNeT++ has none")
    tried = subprocess.run(["python3", "-c", _IMPORTS], capture_output=True, text=True, env=environment)
    if tried.returncode != 0:
        pytest.skip(f"the charts need opp_charttool with its Python parts: {tried.stderr.splitlines()[-1]}")
    command = ["python3", Path(__file__).with_name("charttool_loop.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as tool:

        def draw(anf, folder):
            arguments = ["imageexport", "-f", "png", "--dpi", "60", "-d", str(folder), str(anf)]
            print(json.dumps(arguments), file=tool.stdin, flush=True)
            status, output = json.loads(tool.stdout.readline())
            assert status == 0, output
            images = list(folder.glob("*.png"))
            assert len(images) == len(ElementTree.parse(anf).findall("charts/chart")) > 0
            for image in images:
                pixels = imread(image)
                # Axes and text are grey; only data has colour.
                assert (abs(pixels[..., 0] - pixels[..., 2]) > 0.2).any(), image.name

        yield draw
