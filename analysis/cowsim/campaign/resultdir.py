"""Files that a model writes to ${resultdir} belong in the campaign's folder, beside its other results."""

import re
from dataclasses import replace
from pathlib import Path

from cowsim.campaign.records import Job
from cowsim.errors import InputError
from cowsim.ini.description import (
    Verbatim,
)
from cowsim.ini.reading import load_ini, parse_overrides
from cowsim.ini.writing import ini_lines

OPTION = "result-dir"


def keys_using_resultdir(job: Job) -> set[str]:
    try:
        entries = parse_overrides(tuple(job.overrides)) + load_ini(Path(job.ini)).entries(job.config)
    except InputError:
        return set()  # the kernel's planner says what is wrong
    return {entry.key for entry in entries if "${resultdir}" in entry.value}


def writing_into(out: Path, job: Job) -> Job:
    """Other jobs stay as they are, so that their results do not depend on the folder."""
    if not keys_using_resultdir(job):
        return job
    if re.search(r'["\\\n]|\$\{', folder := str(out.resolve())):
        raise InputError("this name cannot stand for ${resultdir}, as it has a quote, a backslash or ${", out)
    return replace(job, overrides=(*ini_lines({OPTION: Verbatim(f'"{folder}"')}), *job.overrides))
