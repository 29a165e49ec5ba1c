"""`cowsim audit`: is a fabric safe, and where will it choke?"""

import shlex
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cowsim.audit.examination import examine
from cowsim.audit.page import write_audit_page
from cowsim.audit.summary import summary
from cowsim.audit.verdict import Finding, Severity, findings, subject
from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput, TopologyArgument
from cowsim.cli.output import print_json
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import table_files
from cowsim.heartbeat import doing
from cowsim.outputs import refuse_overwriting
from cowsim.pages import page_in
from cowsim.topology.choices import ChosenSource

_OPTIONS = ("seed", "hosts_per_switch", "tables", "path_sls", "sl2vl", "gbps", "lanes")
_DETAILS_PRINTED = {Severity.FAULT: 8, Severity.WARNING: 3}


class _Fabric(StrEnum):
    INFINIBAND = "infiniband"
    MYRINET = "myrinet"


def _print_verdict(verdict: list[Finding]) -> None:
    for finding in verdict:
        if finding.severity != Severity.OK:
            print(f"{finding.severity.name:8} {finding.text}")
        most = _DETAILS_PRINTED.get(finding.severity, 0)
        for detail in finding.details[:most]:
            print(f"{'':10} {detail.text}")
        if 0 < most < len(finding.details):
            print(f"{'':10} and {len(finding.details) - most:,} more, which --out and --json list")
    if sound := [finding.text for finding in verdict if finding.severity == Severity.OK]:
        print(f"{'OK':8}", *sound)


@partial(shared.with_shared_options, only=_OPTIONS)
def command(
    topology: TopologyArgument,
    routing: shared.RoutingName = None,
    fabric: Annotated[_Fabric, typer.Option(case_sensitive=False)] = _Fabric.INFINIBAND,
    hosts: Annotated[
        str | None, typer.Option(metavar="LIST", help="Also audit a job on these hosts: node[01-32].")
    ] = None,
    failures: Annotated[
        int | None,
        typer.Option(min=0, help="Cables and switches to fail and route round; fewer on a larger fabric."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write report.html into this folder.")
    ] = None,
    as_json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Find credit loops, bad cables, bottlenecks and costly failures in a fabric."""
    options = {**options, "fabric": fabric.value}
    page = page_in(out) if out else None
    refuse_overwriting([topology, routing, *table_files(options)], [("--out", page)])
    chosen, steps = shared.one_routing(routing, None, options), ["reading the fabric"]
    with doing(lambda: steps[-1]):
        audit = examine(topology, chosen, options, hosts, failures, steps.append)
    export = ["cowsim", "routes", str(topology), "--fabric", "infiniband", "--lanes", "1"]
    for option, value in topology.choices._asdict().items() if isinstance(topology, ChosenSource) else ():
        export += [] if value is None else [f"--{option}={value}"]
    for option in ("hosts_per_switch", "gbps"):
        export += [f"--{option.replace('_', '-')}", str(options.get(option))] if options.get(option) else []
    export += [
        "--routing",
        audit.alternative.routing if audit.alternative else "AUTO",
        "--out",
        "routes.lfts",
    ]
    verdict = findings(audit, shlex.join(export))
    if page:
        with doing(lambda: "drawing the page"):
            write_audit_page(page, audit, verdict)
    if as_json:
        print_json(summary(audit, verdict, shlex.join(export)))
    else:
        print(subject(audit))
        _print_verdict(verdict)
    if page:
        print(f"The report is {page}", file=sys.stderr)
