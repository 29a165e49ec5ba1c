"""What a machine other than the developer's needs. `make test-oldest` installs the lower bounds."""

import os
import re
import sys
from importlib.metadata import packages_distributions

import pytest

from omnetpp_support.charts import charttool
from omnetpp_support.kernels import call, omnetpp_root
from project.requirements import GROUPS, lower_bound
from support import ROOT


def test_every_requirement_has_a_lower_bound():
    assert [each for group in GROUPS.values() for each in group if lower_bound(each)[1] is None] == []


def test_every_package_that_cowsim_imports_is_required():
    text = "".join(file.read_text() for file in (ROOT / "analysis").rglob("*.py"))
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= \S+ import)) (\w+)", text))
    required = {lower_bound(each)[0].lower() for group in GROUPS.values() for each in group}
    required |= {"cowsim", "markupsafe"}  # the last is a part of Jinja's interface
    owners = packages_distributions()
    foreign = imported - sys.stdlib_module_names
    assert [name for name in foreign if not required & {name, *map(str.lower, owners.get(name, ()))}] == []


def test_make_uses_only_options_that_debian_12s_pip_has():
    """Its pip 23.0 has --config-settings, but not yet the short -C."""
    makefiles = "".join(file.read_text() for file in (ROOT / "Makefile", *ROOT.glob("mk/*.mk")))
    installs = re.findall(r"pip install .*", makefiles)
    assert installs and not [line for line in installs if " -C" in line]


@pytest.mark.inet
def test_the_tests_load_with_both_setenv_scripts_sourced():
    script = 'cd "$0" && source setenv -q && cd "$1" && source setenv -q && cd "$2" && shift 2 && "$@"'
    collect = [sys.executable, "-m", "pytest", "--collect-only", "-q", "tests/inet"]
    listed = call("bash", "-c", script, omnetpp_root(), os.environ["INET_ROOT"], ROOT, *collect)
    assert "tests/inet/test_links.py::" in listed.stdout


@pytest.mark.omnetpp
def test_charts_are_skipped_by_name_without_omnetpps_python(monkeypatch, tmp_path):
    (tmp_path / "omnetpp").mkdir()
    (tmp_path / "omnetpp" / "__init__.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(pytest.skip.Exception, match=r"opp_charttool .*omnetpp\.scave"), charttool():
        pass


def test_a_missing_argument_is_named(cli):
    """Typer before 0.18 lets it through with a later Click."""
    assert "TOPOLOGY" in cli("simulate", status=2).err
