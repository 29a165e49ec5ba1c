"""The cluster cookbook's NetPIPE comparison of six interconnects, and its three effects."""

from cowsim.campaign.extension import inet_extension
from cowsim.errors import InputError
from cowsim.report import Section, Text
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.netpipe import comparison, effects
from cowsim.studies.netpipe.runs import ON_INET, RAW_MYRINET, Measured, points_file
from cowsim.studies.netpipe.technologies import TECHNOLOGIES

_INTRODUCTION = (
    "NetPIPE bounces a block between two hosts, and takes half the round trip as its time. Raw Myrinet "
    "carries user-level messages. Every other curve is INET's TCP, over the interface that it is named for."
)


def plan(request: Request) -> StudyPlan:
    raw = [run.job(request) for run in RAW_MYRINET]
    try:
        inet = inet_extension()
    except InputError as error:
        profiles = ", ".join(f"`{each.profile}`" for each in TECHNOLOGIES if each.profile != "myrinet")
        return StudyPlan(
            raw, not_run=[f"The profiles {profiles} and the three effects were not run. {error}."]
        )
    return StudyPlan(raw, [run.job(request) for run in ON_INET], inet.libraries, inet.ned_path)


def report(results: Results, request: Request) -> Section:
    measured = Measured(results)
    return Section(
        "NetPIPE across six interconnects",
        [Text(_INTRODUCTION), *comparison.blocks(measured), *effects.blocks(measured), points_file(measured)],
    )
