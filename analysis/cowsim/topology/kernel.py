"""Generators, port numbers and layouts come from the kernel, so that OMNeT++ builds the same networks."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cowsim.errors import CowsimError, InputError
from cowsim.paths import kernel_executable
from cowsim.topology.model import Link, Node, Topology


def ask_kernel(spec_or_path: str, hosts_per_switch: int | None) -> Topology:
    hosts = [] if hosts_per_switch is None else ["--hosts-per-switch", str(hosts_per_switch)]
    done = subprocess.run(
        [str(kernel_executable()), "wiring", spec_or_path, *hosts],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        failure = InputError if done.returncode == InputError.exit_status else CowsimError
        raise failure(done.stderr.strip().removeprefix("cowsim-kernel: "))
    tables = json.loads(done.stdout)
    return Topology(
        _nodes(tables["switch"], "s"),
        _nodes(tables["host"], "h"),
        _links(tables["link"]),
        _links(tables["hostLink"]),
    )


def read_wiring_text(
    text: str, hosts_per_switch: int | None, source: str, source_lines: Sequence[int | None] | None = None
) -> Topology:
    """Faults are placed in `source`, where line n of the text came from `source_lines[n - 1]`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.wiring")
        path.write_text(text, encoding="utf-8")
        try:
            return ask_kernel(str(path), hosts_per_switch)
        except InputError as error:
            fault = re.search(rf"{re.escape(str(path))}(?::(\d+))?: (.*)", error.cause)
            if fault is None:
                raise
            line = int(fault[1]) if fault[1] else None
            raise InputError(
                fault[2], source, source_lines[line - 1] if line and source_lines else line
            ) from None


def _nodes(table: dict[str, list[Any]], prefix: str) -> tuple[Node, ...]:
    rows = zip(table["name"], table["ports"], table["x"], table["y"], strict=True)
    return tuple(Node(name or f"{prefix}{number}", *rest) for number, (name, *rest) in enumerate(rows))


def _links(table: dict[str, list[Any]]) -> tuple[Link, ...]:
    columns = ("a", "b", "aPort", "bPort", "metres", "cycles", "gbps", "rate", "nanoseconds")
    return tuple(map(Link, *(table[column] for column in columns)))
