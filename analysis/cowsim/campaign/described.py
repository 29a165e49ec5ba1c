"""From described runs to the jobs of a campaign."""

from collections.abc import Mapping
from pathlib import Path

from cowsim.campaign.records import Job
from cowsim.files import write_text
from cowsim.ini.description import RunDescription
from cowsim.ini.writing import ini_text


def write_jobs(ini: Path, configs: Mapping[str, RunDescription]) -> list[Job]:
    """Writes the ini file, and gives a job for each configuration."""
    write_text(ini, ini_text(configs))
    return [Job(ini, name, overrides=tuple(run.overrides)) for name, run in configs.items()]
