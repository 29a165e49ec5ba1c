"""The build without OMNeT++, the IDE's files, and the NED reference."""

import re
import shlex
import shutil
from xml.etree import ElementTree

import pytest

from omnetpp_support.kernels import COWSIM_RUN, call, omnetpp_root
from support import ROOT


@pytest.fixture
def without_omnetpp(tmp_path):
    for program in ("make", "sh", "dirname", "realpath", "getconf", "find"):
        (tmp_path / program).symlink_to(shutil.which(program))
    return {"PATH": str(tmp_path)}


@pytest.mark.parametrize("target", ["omnetpp", "test-omnetpp", "fingerprints", "tidy-omnetpp"])
def test_make_fails_without_omnetpp(target, without_omnetpp):
    assert "OMNeT++ 6.1 is needed" in call("make", target, cwd=ROOT, env=without_omnetpp, status=2).stderr


def test_cowsim_run_says_what_is_missing(without_omnetpp):
    assert "opp_run is not on the PATH" in call(COWSIM_RUN, env=without_omnetpp, status=1).stderr


def test_the_ide_builds_as_make_does():
    folders = {folder.get("path"): folder for folder in ElementTree.parse(ROOT / ".oppbuildspec").getroot()}
    assert folders["."].get("type") == "custom"
    options = [word for word in shlex.split(folders["src"].get("makemake-options")) if "--meta:" not in word]
    assert f"MAKEMAKE_OPTIONS := {' '.join(options)}\n" in (ROOT / "mk" / "omnetpp.mk").read_text()
    assert ElementTree.parse(ROOT / ".project").findtext("name") == "cowsim"
    for builder in ElementTree.parse(ROOT / ".cproject").iter("builder"):
        call("make", "-n", builder.get("cleanBuildTarget"), cwd=ROOT)
    assert all(any((ROOT / name).rglob("*.ned")) for name in (ROOT / ".nedfolders").read_text().split())


def test_each_study_has_an_analysis_file():
    folders = {ini.parent for ini in (ROOT / "simulations").glob("*/*.ini")}
    assert [folder.name for folder in folders if not (folder / f"{folder.name}.anf").is_file()] == []


@pytest.fixture(scope="module")
def ned_types(tmp_path_factory):
    """Our types as OMNeT++'s own parser sees them, with the comments that opp_neddoc would use."""
    folder = shutil.copytree(ROOT / "ned", tmp_path_factory.mktemp("reference") / "ned")
    call("opp_nedtool", "convert", "-x", "-m", "-o", folder / "all.xml", folder)
    files = ElementTree.parse(folder / "all.xml").iter("ned-file")
    return [node for file in files for node in file if re.search("module|channel", node.tag)]


def comment(node):
    return "".join(found.get("content") for found in node.findall("comment")).strip("/ \n")


@pytest.mark.omnetpp
def test_every_ned_type_and_parameter_has_a_comment(ned_types):
    assert len(ned_types) > 80
    assert [node.get("name") for node in ned_types if not comment(node)] == []
    declared = [(node, each) for node in ned_types for each in node.findall("parameters/param[@type]")]
    assert [f"{node.get('name')}.{each.get('name')}" for node, each in declared if not comment(each)] == []


@pytest.mark.omnetpp
def test_links_in_ned_comments_and_icons_exist(ned_types):
    text = "".join(file.read_text() for file in (ROOT / "ned" / "cowsim").rglob("*.ned"))
    assert set(re.findall(r"~(\w+)", text)) <= {node.get("name") for node in ned_types}
    icons = set(re.findall(r'[";]i=([\w/-]+)', text))
    assert icons
    assert [icon for icon in icons if not any((omnetpp_root() / "images").glob(f"{icon}.*"))] == []


@pytest.mark.omnetpp
def test_opp_neddoc_makes_a_reference(tmp_path):
    if not (omnetpp_root() / "ide").is_dir():
        pytest.skip("opp_neddoc is part of the OMNeT++ IDE, and this OMNeT++ was installed without the IDE")
    project = tmp_path / "cowsim"
    shutil.copytree(ROOT / "ned", project / "ned")
    for name in (".project", ".nedexclusions"):
        shutil.copy(ROOT / name, project)
    (project / ".nedfolders").write_text("ned\n")
    call("opp_neddoc", project)
    assert any(project.rglob("cowsim.myrinet.Crossbar.html"))
