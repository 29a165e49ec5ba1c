"""The requirements of pyproject.toml. As a program, pins each at its lower bound, for pip."""

import re
import tomllib
from pathlib import Path

_PROJECT = tomllib.loads((Path(__file__).resolve().parents[2] / "pyproject.toml").read_text())["project"]
GROUPS = {"": _PROJECT["dependencies"], **_PROJECT["optional-dependencies"]}


def lower_bound(requirement):
    """The name, and the version or None."""
    bound = re.search(r">=([\w.]+)", requirement)
    return re.match(r"[\w.-]+", requirement)[0], bound and bound[1]


if __name__ == "__main__":
    for requirement in dict.fromkeys(each for group in GROUPS.values() for each in group):
        print("{}=={}".format(*lower_bound(requirement)))
