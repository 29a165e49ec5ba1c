"""The names that programs are written against: in Python, on the command line and in NED."""

import ast
import importlib
import inspect
from pathlib import Path

import typer.main
from cowsim.config.library import load_library

import cowsim
from cowsim.cli import build_app


def modules():
    package = Path(cowsim.__file__).parent
    for file in sorted(package.rglob("*.py")):
        name = ".".join(file.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        yield name, ast.parse(file.read_text())


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((target.id, node) for target in targets if isinstance(target, ast.Name))


def arguments_of(thing):
    """As "a b= * c=": those with "=" have a default, and those after "*" go by name only."""
    if not (inspect.isfunction(thing) or inspect.isclass(thing)):
        return None
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:  # a class of Python's own
        return None
    words = {False: [], True: ["*"]}
    for each in parameters:
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            words[each.kind == each.KEYWORD_ONLY].append(each.name + "=" * (each.default is not each.empty))
    return " ".join(words[False] + words[True]).removesuffix("*").strip()


def python_names():
    """By module, each public name with its arguments. A class's members are "Class.member"."""
    surface = {}
    for name, tree in modules():
        module = importlib.import_module(name)
        names = surface[name] = {}
        for public, node in _defined(tree.body):
            if public.startswith("_"):
                continue
            thing = getattr(module, public)
            # A command is called through its flags.
            names[public] = (
                None if name.startswith("cowsim.cli.") and public == "command" else arguments_of(thing)
            )
            for member, inner in _defined(node.body) if isinstance(node, ast.ClassDef) else ():
                if not member.startswith("_"):
                    is_method = isinstance(inner, ast.FunctionDef)
                    names[f"{public}.{member}"] = arguments_of(getattr(thing, member)) if is_method else None
    return surface


def exported():
    found = ((name, getattr(importlib.import_module(name), "__all__", None)) for name, _ in modules())
    return {name: " ".join(names) for name, names in found if names}


def flags():
    """By command, the flags that --help shows."""

    def walk(path, command):
        shown = (each for each in command.params if not getattr(each, "hidden", False))
        yield path, " ".join(flag for each in shown for flag in each.opts if flag.startswith("-"))
        for name, inner in getattr(command, "commands", {}).items():
            yield from walk(f"{path} {name}", inner) if not inner.hidden else ()

    return dict(walk("cowsim", typer.main.get_command(build_app())))


def ned_types():
    """By type, its declarations. A volatile parameter takes whatever a plain one does."""
    library = load_library()
    surface = {}
    for name in sorted(library.names()):
        ned_type = library[name]
        members = ned_type.members
        surface[name] = ", ".join(
            [
                *(
                    f"{each.kind.removeprefix('volatile ')} {each.name} {each.unit}".strip()
                    for each in members.parameters.values()
                ),
                *(f"gate {gate}" for gate in members.gates),
                *(f"statistic {subscript}" for kind, subscript in members.properties if kind == "statistic"),
                *(f"submodule {part}" for part in ned_type.submodules),
                *(f"like {interface}" for interface in sorted(ned_type.interfaces)),
            ]
        )
    return surface
