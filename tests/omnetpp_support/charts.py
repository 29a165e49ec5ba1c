"""Draws .anf files with opp_charttool."""

import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from matplotlib.image import imread

from omnetpp_support.kernels import call, omnetpp_root
from support import ROOT


def copy_project(folder):
    """What an .anf file needs around it, without any results."""
    for name in ("simulations", "python"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("results"))
    shutil.copy(ROOT / ".project", folder)
    return folder


def charttool(*arguments, **options):
    # OMNeT++'s own Python comes first, as its setenv has it.
    path = os.pathsep.join([str(omnetpp_root() / ".venv" / "bin"), os.environ["PATH"]])
    return call("opp_charttool", *arguments, env=os.environ | {"PATH": path, "MPLBACKEND": "agg"}, **options)


def assert_charts_are_drawn(anf: Path, folder: Path):
    charttool("imageexport", "-g", "-f", "png", "--dpi", 60, "-d", folder, anf, cwd=anf.parent)
    images = list(folder.glob("*.png"))
    assert len(images) == len(ElementTree.parse(anf).findall("charts/chart")) > 0
    for image in images:
        pixels = imread(image)
        # Axes and text are grey; only data has colour.
        assert (abs(pixels[..., 0] - pixels[..., 2]) > 0.2).any(), image.name
