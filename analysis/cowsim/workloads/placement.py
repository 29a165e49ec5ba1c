"""Files that say on which host each rank runs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.workloads.limits import MOST_RANKS

_SLOTS = re.compile(r"(.+?)(?:\s+slots\s*=\s*|:)([0-9]{1,4})(?:\s+max[_-]slots\s*=\s*[0-9]+)?", re.IGNORECASE)
_RANK_FILE = re.compile(r"rank\s+([0-9]{1,9})\s*=\s*(\S+)(?:\s+slot\s*=.*)?", re.IGNORECASE)
_PAIR = re.compile(r"\"?([0-9]{1,9})\"?[\s,;]+(.+)")


def _cells(text: str) -> list[str]:
    return [
        cell.strip(' "')
        for cell in (re.split(r"[,;\t]", text) if re.search(r"[,;\t]", text) else text.split())
    ]


def _columns(header: str) -> list[int]:
    names = [cell.lower().replace("node", "host") for cell in _cells(header)]
    return [names.index(name) for name in ("rank", "host") if name in names and "host" in names]


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that say something. Below a header, only the columns `rank` and `host`, in that order."""
    texts = (text.partition("#")[0].strip(" ") for text in read_text(path).split("\n"))
    lines = [(line, text) for line, text in enumerate(texts, 1) if text.strip(" \t,;")]
    headers = [_columns(text) for _, text in lines[:2]]
    if len(headers) == 2 and len(headers[1]) == 2:
        del lines[0], headers[0]  # a title
    columns = headers[0] if headers else []
    for line, text in lines[bool(columns) :]:
        cells = _cells(text)
        chosen = [cells[column] if column < len(cells) else "" for column in columns]
        if not all(chosen):
            raise InputError("this row lacks its rank or its host", path, line)
        yield line, ",".join(chosen) or text.strip(" \t,;")


def read_placement(path: Path, ranks: int, host_names: Sequence[str] | None = None) -> list[int]:
    """A host on each line, by number or name, for ranks in order; or a rank and its host.

    MPI's host files (`node slots=4`, `node:4`) and Open MPI's rank files are of these two kinds. Without
    `host_names`, hosts are numbers, and any will do.
    """
    numbers = {name.split()[0]: host for host, name in enumerate(host_names or ()) if name.strip()}
    numbers |= {name: host for host, name in enumerate(host_names or ())}
    most = MOST_RANKS if host_names is None else len(host_names)
    hosts: dict[int, int] = {}
    by_rank = None
    line = 1
    for line, text in _entries(path):
        pair = None if text in numbers else _RANK_FILE.fullmatch(text) or _PAIR.fullmatch(text)
        slots = None if pair or text in numbers else _SLOTS.fullmatch(text)
        if by_rank not in (None, bool(pair)):
            raise InputError("give a rank with its host on every line, or on none", path, line)
        by_rank = bool(pair)
        name = (pair[2] if pair else slots[1] if slots else text).strip('"')
        host = int(name) if re.fullmatch(r"[0-9]{1,9}", name) else numbers.get(name, most)
        if host >= most:
            known = (
                "without --on, hosts are numbers"
                if host_names is None
                else f"the numbers are 0 to {most - 1}"
            )
            raise InputError(f"there is no host {name[:80]!r}; {known}", path, line)
        if pair and (int(pair[1]) in hosts or int(pair[1]) >= ranks):
            cause = "is placed twice" if int(pair[1]) in hosts else f"is not among the {ranks} ranks"
            raise InputError(f"rank {int(pair[1])} {cause}", path, line)
        first = int(pair[1]) if pair else len(hosts)
        hosts |= dict.fromkeys(range(first, min(first + (int(slots[2]) if slots else 1), ranks)), host)
    if len(hosts) < ranks:
        missing = next(rank for rank in range(ranks) if rank not in hosts)
        raise InputError(f"rank {missing} has no host: this places {len(hosts)} of {ranks} ranks", path, line)
    return [hosts[rank] for rank in range(ranks)]
