"""--format, --columns and --network, for every command that takes a topology."""

import functools
import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from cowsim.errors import InputError

_SOURCES = ("topology", "on")
_HELP = {
    "format": "The file's format, where its content leaves doubt: edgelist, adjlist, ibnet, slurm, ...",
    "columns": "An edge list's columns, as source,source_port,target,target_port,-,gbps.",
    "network": "Which network of a NED file, or which topology of Slurm's topology.yaml.",
}


def with_topology_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Also prints what is understood of the file. A command without a topology stays as it is."""
    source = next((name for name in _SOURCES if name in inspect.signature(command).parameters), None)
    if source is None:
        return command
    from cowsim.topology.choices import Choices, ChosenSource

    @functools.wraps(command)
    def choosing(**arguments: Any) -> None:
        choices = Choices(**{name: arguments.pop(f"topology_{name}") for name in _HELP})
        if arguments[source] is not None:
            several = isinstance(arguments[source], list)
            chosen = [ChosenSource(each) for each in (arguments[source] if several else [arguments[source]])]
            for each in chosen:
                each.choices = choices
            arguments[source] = chosen if several else chosen[0]
        elif choices.given():
            raise InputError(f"{choices.given()[0]} is for a topology file, and none is given")
        with _printing_what_is_understood():
            command(**arguments)

    parameters = [*inspect.signature(command, eval_str=True).parameters.values(), *map(_parameter, _HELP)]
    choosing.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    choosing.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return choosing


def _parameter(name: str) -> inspect.Parameter:
    option = typer.Option(f"--{name}", help=_HELP[name], rich_help_panel="Topology file")
    annotation = Annotated[str | None, option]
    return inspect.Parameter(
        f"topology_{name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


@contextmanager
def _printing_what_is_understood() -> Iterator[None]:
    from cowsim.topology.loading import UNDERSTOOD

    handler = logging.StreamHandler()
    UNDERSTOOD.addHandler(handler)
    UNDERSTOOD.setLevel(logging.INFO)
    try:
        yield
    finally:
        UNDERSTOOD.removeHandler(handler)
        UNDERSTOOD.setLevel(logging.NOTSET)
