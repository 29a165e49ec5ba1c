"""A program written against the release finds every name that it uses."""

import importlib
import re
import subprocess
import sys
from functools import reduce

import pytest

from compatibility import surface
from compatibility.release import recorded

RELEASE = recorded("surface")


def takes(today, then):
    """Whether every call that the released arguments allowed is still valid."""
    today, then = (re.sub(r"\b_\w+=", "", text) for text in (today, then))  # private ones
    (old_placed, _, old_named), (placed, _, named) = (text.partition("*") for text in (then, today))
    old, new = (f"{a} {b}".split() for a, b in ((old_placed, old_named), (placed, named)))
    old_order, order = (text.replace("=", "").split() for text in (old_placed, placed))
    return (
        order[: len(old_order)] == old_order
        and all(word in new or f"{word}=" in new for word in old)
        and all(word in old for word in new if not word.endswith("="))
    )


@pytest.mark.parametrize(
    ("today", "expected"),
    [("a b= c= * d= e=", True), ("a= b= d=", True), ("b= a * d=", False), ("a b * d=", False),
     ("a b=", False), ("a b= * d= e", False)],
)  # fmt: skip
def test_which_arguments_are_compatible(today, expected):
    assert takes(today, "a b= * d=") == expected


def is_field(owner, name):
    return any(name in getattr(base, "__annotations__", {}) for base in getattr(owner, "__mro__", ()))


def test_modules_names_and_arguments():
    broken = []
    for module, names in RELEASE["python_names"].items():
        for name, arguments in names.items():
            *owners, last = name.split(".")
            owner = reduce(lambda at, step: getattr(at, step, None), owners, importlib.import_module(module))
            if not (hasattr(owner, last) or is_field(owner, last)):
                broken.append(f"{module}.{name} is gone")
            elif arguments is not None:
                today = surface.arguments_of(getattr(owner, last))
                if today is None or not takes(today, arguments):
                    broken.append(f"{module}.{name} took ({arguments}), and takes ({today})")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(("part", "separator"), [("exported", " "), ("flags", " "), ("ned_types", ", ")])
def test_what_is_listed(part, separator):
    today = getattr(surface, part)()
    gone = [owner for owner in RELEASE[part] if owner not in today]
    gone += [
        f"{owner}: {name}"
        for owner, names in RELEASE[part].items()
        for name in names.split(separator)
        if name and owner in today and name not in today[owner].split(separator)
    ]
    assert not gone, "\n".join(gone)


@pytest.mark.parametrize(
    ("package", "modules"),
    [
        ("config", "component layout profiles"),
        ("netpipe", "extension"),
        ("routing", "bound custom names survey"),
        ("topology", "draft"),
    ],
)
def test_a_package_still_brings_the_modules_that_it_brought(package, modules):
    names = ", ".join(f"package.{module}.__name__" for module in modules.split())
    code = f"import cowsim.{package} as package; print({names}, hasattr(package, 'absent'))"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert shown.split() == [*(f"cowsim.{package}.{module}" for module in modules.split()), "False"]
