"""The options of OMNeT++ that a campaign must see to, because it names and keeps the result files itself."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cowsim.campaign import resultdir
from cowsim.campaign.records import Job
from cowsim.errors import InputError
from cowsim.ini.options import FILE_OPTIONS, kind_of
from cowsim.ini.reading import load_ini, parse_overrides
from cowsim.ned.faults import Place

# An option, the end of the only value that a campaign can follow, and why.
_ONLY_AS = (
    ("outputscalarmanager-class", "OmnetppOutputScalarManager", "cowsim keeps results as text"),
    ("outputvectormanager-class", "OmnetppOutputVectorManager", "cowsim keeps results as text"),
    ("output-scalar-file-append", "false", "cowsim writes a file for each run"),
    ("output-vector-file-append", "false", "cowsim writes a file for each run"),
    ("record-scalar-results", "true", "a run without a scalar file counts as failed"),
    ("parallel-simulation", "false", "cowsim starts one process for each run"),
)
_NAMED_FILES = ("cmdenv-output-file", "eventlog-file", "snapshot-file", *sorted(FILE_OPTIONS))


def option_in(settings: str, name: str) -> str:
    """Its value in what `opp_run -q runconfig` prints, without quotes. Empty if it is not set."""
    match = re.search(rf"^\t{name} = (.*)$", settings, re.MULTILINE)
    return match[1].strip('"') if match else ""


def _place(job: Job, name: str) -> Place:
    with suppress(InputError):
        for entry in parse_overrides(job.overrides) + load_ini(job.ini).entries(job.config):
            if entry.key == name:
                return entry.place
    return Place(job.ini)


def review_options(job: Job, settings: str) -> list[str]:
    """Raises for an option that would spoil the results, and returns warnings."""
    for name, only, reason in _ONLY_AS:
        value = option_in(settings, name)
        if value and not value.endswith(only):
            raise _place(job, name).error(f"{name} = {value} needs bin/cowsim_run, as {reason}")
    idle = [name for name in _NAMED_FILES if option_in(settings, name)]
    if resultdir.keys_using_resultdir(job):
        idle = [name for name in idle if name != resultdir.OPTION]
    return [f"{_place(job, name)}: {name} has no effect; cowsim names the files, in --out" for name in idle]


def parameter_keys(overrides: Sequence[str]) -> list[str]:
    lines = (map(str.strip, line.partition("=")) for line in overrides)
    return [key for key, _, value in lines if kind_of(key) == "parameter" and value != "default"]
