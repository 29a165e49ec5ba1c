"""An audit as report.html."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cowsim.audit.examination import Audit
from cowsim.audit.verdict import Detail, Finding, subject
from cowsim.pages.writing import write_page
from cowsim.subnet.channels import Reals

_MOST_DETAILS = 1000
_ASKED = "of a cable's rate is asked for in its busier direction, if every host sends at full rate"


def _place(details: Sequence[Detail]) -> dict[str, Any]:
    return {
        "cables": [cable for detail in details for cable in detail.cables],
        "nodes": [switch for detail in details for switch in detail.switches],
        "gaps": [gap for detail in details for gap in detail.gaps],
    }


def write_audit_page(path: Path, audit: Audit, verdict: list[Finding]) -> None:
    channels = audit.channels

    def layer(
        name: str, values: Reals, meaning: str = _ASKED, least: str = "idle, or to a host"
    ) -> dict[str, Any]:
        top = max(1.0, float(np.ceil(4 * values.max(initial=0)) / 4))
        return {
            "name": name,
            "values": values.round(4).tolist(),
            "least": least,
            "top": top,
            "meaning": meaning,
        }

    layers = [
        layer("Uniform traffic", audit.whole.load),
        layer(f"Shift by {audit.whole.shift.distance}", audit.whole.shift.load),
        *([layer("The job", audit.job.load)] if audit.job else []),
        *(
            [layer(f"Uniform, with {audit.alternative[0]}", audit.alternative[1].load)]
            if audit.alternative
            else []
        ),
        layer("Slowness", 1 - channels.gbps / channels.gbps.max(), "below the fastest cable's rate", "none"),
    ]
    listed = [finding._replace(details=finding.details[:_MOST_DETAILS]) for finding in verdict]
    places = []
    for whole, finding in zip(verdict, listed, strict=True):
        places += [_place(whole.details[: whole.shown]), *(_place([detail]) for detail in finding.details)]
    write_page(
        path,
        "audit.html",
        channels,
        {"layers": layers, "places": places},
        title=f"Audit of {channels.topology.source}",
        subtitle=subject(audit),
        findings=listed,
    )
