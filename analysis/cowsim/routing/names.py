"""From a routing's name and options to assignments."""

import os
import re
from pathlib import Path

from cowsim.errors import InputError
from cowsim.ini.description import (
    Assignments,
)
from cowsim.ini.writing import as_lines

ROUTINGS = (
    "UD",
    "UD_MITB",
    "UD_ITB",
    "UD_ITB_5x",
    "UD_ITB_ML",
    "UD_ITB_50",
    "UD_ITB_DET",
    "UD_ITB_QUEUE",
    "UD_ITB_STAGED",
    "DFS",
    "DFS_ITB",
    "SMART",
    "SMART_ITB",
)
BY_DESTINATION = ("AUTO", "UPDN", "MIN", "LASH", "DFSSSP", "FTREE", "DOR")
"""Those that InfiniBand's forwarding tables can hold. Most need lanes on a network with cycles."""
ADAPTIVE = ("ADAPTIVE", "VALIANT", "UGAL")
"""Those that InfiniBand's switches carry out for each packet, so that there are no routes to list."""
ALL_ROUTINGS = (*ROUTINGS, "ECMP", *BY_DESTINATION, *ADAPTIVE)
_BY_UPPER_CASE = {name.upper(): name for name in ALL_ROUTINGS}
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
        f"there is no routing {text!r}; give one of {', '.join(ALL_ROUTINGS)}, "
        "UD_ITB_<MAXLO> or a CSV file of routes"
    )


def routing_assignments(
    name: Routing,
    *,
    root: int | None = None,
    search_root: bool = False,
    balance: bool = False,
    failed_links: str = "",
    failed_switches: str = "",
    largest_component: bool = False,
    allow_deadlock: bool = False,
) -> Assignments:
    """Gives every host a routing: a name in any letter case, a CSV file of routes or a forwarding file."""
    routing = routing_name(name)
    chosen: Assignments = {}
    if routing not in ALL_ROUTINGS:
        if maxlo := _MAXLO.fullmatch(routing):
            routing, chosen = "UD_ITB_50", {"**.selector.maxlo": float(maxlo[1])}
        else:
            routing, chosen = "TABLE", {"**.mapper.importFile": Path(routing)}
    return {
        **chosen,
        "**.routing": routing,
        "**.mapper.root": root,
        "**.mapper.failedLinks": failed_links or None,
        "**.mapper.failedSwitches": failed_switches or None,
        "**.mapper.searchRoot": bool(search_root) or None,
        "**.mapper.balance": bool(balance) or None,
        "**.mapper.largestComponent": bool(largest_component) or None,
        "**.mapper.allowDeadlock": bool(allow_deadlock) or None,
    }


routing_overrides = as_lines(routing_assignments)
