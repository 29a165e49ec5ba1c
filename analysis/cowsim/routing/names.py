"""From a routing's name and options to ini lines."""

import os
import re
from pathlib import Path

from cowsim.errors import InputError
from cowsim.ned.quoting import ned_string

ROUTINGS = (
    "UD",
    "UD_MITB",
    "UD_ITB",
    "UD_ITB_5x",
    "UD_ITB_ML",
    "UD_ITB_50",
    "UD_ITB_DET",
    "UD_ITB_QUEUE",
    "DFS",
    "DFS_ITB",
    "SMART",
    "SMART_ITB",
)
_BY_UPPER_CASE = {name.upper(): name for name in ROUTINGS}
_MAXLO = re.compile(r"UD_ITB_(\d{1,9}(?:\.\d+)?)", re.ASCII)

Routing = str | os.PathLike[str]


def routing_name(routing: Routing) -> str:
    """The usual spelling of a routing's name. The path of a route table stays as it is."""
    text = os.fspath(routing)
    spelling = text.strip().upper().replace("-", "_")
    if spelling in _BY_UPPER_CASE:
        return _BY_UPPER_CASE[spelling]
    if maxlo := _MAXLO.fullmatch(spelling):
        if float(maxlo[1]) > 100:
            raise InputError(f"the routing {text} has a MAXLO of {maxlo[1]}, but that is from 0 to 100")
        return spelling
    if text.lower().endswith(".csv") or os.path.isfile(text):  # noqa: PTH113 (Path raises on long names)
        return text
    raise InputError(
        f"there is no routing {text!r}; give one of {', '.join(ROUTINGS)}, "
        "UD_ITB_<MAXLO> or a CSV file of routes"
    )


def routing_overrides(
    name: Routing,
    *,
    root: int | None = None,
    search_root: bool = False,
    balance: bool = False,
    failed_links: str = "",
    failed_switches: str = "",
    largest_component: bool = False,
    allow_deadlock: bool = False,
) -> list[str]:
    """Ini lines that give every host a routing: a name in any letter case, or a CSV file of routes."""
    routing = routing_name(name)
    settings = {}
    if routing not in ROUTINGS:
        if maxlo := _MAXLO.fullmatch(routing):
            routing, settings["selector.maxlo"] = "UD_ITB_50", str(float(maxlo[1]))
        else:
            routing, settings["mapper.importFile"] = "TABLE", ned_string(str(Path(routing).absolute()))
    settings["routing"] = ned_string(routing)
    if root is not None:
        settings["mapper.root"] = f"{root:d}"
    lists = {"failedLinks": failed_links, "failedSwitches": failed_switches}
    settings |= {f"mapper.{key}": ned_string(text) for key, text in lists.items() if text}
    flags = {
        "searchRoot": search_root,
        "balance": balance,
        "largestComponent": largest_component,
        "allowDeadlock": allow_deadlock,
    }
    settings |= {f"mapper.{key}": "true" for key, is_set in flags.items() if is_set}
    return [f"**.{key} = {value}" for key, value in settings.items()]
