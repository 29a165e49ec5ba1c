"""Writing a wiring for the simulator, for Graphviz, or as a cabling list."""

from collections import Counter
from pathlib import Path

from cowsim.files import write_text
from cowsim.fnn.request import Switches


def export_wiring(switches: Switches, path: Path) -> None:
    """DOT or CSV by the extension; otherwise a line a switch with the numbers of its nodes."""
    write_text(
        path, "\n".join({".dot": _dot, ".csv": _csv}.get(path.suffix.lower(), _plain)(switches)) + "\n"
    )


def _plain(switches: Switches) -> list[str]:
    return [" ".join(map(str, switch)) for switch in switches]


def _dot(switches: Switches) -> list[str]:
    return [
        "graph fnn {",
        *(f"    s{number} [type=switch, shape=box];" for number in range(len(switches))),
        *(f"    n{node} [type=host];" for node in sorted({node for switch in switches for node in switch})),
        *(f"    s{number} -- n{node};" for number, switch in enumerate(switches) for node in switch),
        "}",
    ]


def _csv(switches: Switches) -> list[str]:
    rows, used = ["switch,port,node,nic"], Counter[int]()
    for number, switch in enumerate(switches):
        for port, node in enumerate(switch):
            rows.append(f"{number},{port},{node},{used[node]}")
            used[node] += 1
    return rows
