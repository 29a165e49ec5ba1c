"""Finds the ini lines of a user that undo an option of the same command."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from cowsim.building.built import build_network
from cowsim.campaign.records import Job
from cowsim.errors import InputError
from cowsim.ini.options import last_name
from cowsim.ini.reading import Entry, parse_overrides
from cowsim.ini.runs import list_runs
from cowsim.ned.constants import constant
from cowsim.ned.faults import Fault, UnsupportedError
from cowsim.ned.operators import BINARY
from cowsim.ned.patterns import matches


def _are_equal(one: str, other: str) -> bool:
    with suppress(Fault):
        return BINARY["=="](constant(one), constant(other)) is True
    return one == other


def _is_hidden(own: Entry, rival: Entry, job: Job) -> bool:
    """Whether the rival leaves no parameter to the option's line."""
    if rival.key in (own.key, f"**.{last_name(own.key)}"):
        return True
    try:
        keys = build_network(list_runs(job.ini, job.config, "", job.overrides)[0], ()).keys
    except UnsupportedError:
        return False
    numbers = {entry.key: number for number, entry in reversed(list(enumerate(keys.entries)))}
    return (numbers[rival.key], numbers[own.key]) in keys.rivals and numbers[own.key] not in keys.won


def refuse_contradictions(job: Job, options: Mapping[str, str], user_lines: Sequence[str]) -> None:
    """`options` has the option behind each ini line. A user's line for only some of its modules may stand."""
    for line, option in options.items():
        (own,) = parse_overrides([line])
        for rival in parse_overrides(user_lines):
            if (
                matches(last_name(rival.key), last_name(own.key))
                and not _are_equal(rival.value, own.value)
                and _is_hidden(own, rival, job)
            ):
                raise InputError(
                    f"--set {rival.key}={rival.value} contradicts {option}, which gives {own.value}; "
                    "leave out one of them"
                )
