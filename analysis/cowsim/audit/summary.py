"""An audit as the keys of `cowsim audit --json`."""

from typing import Any

from cowsim.audit.examination import Audit, Bandwidth
from cowsim.audit.verdict import Finding, busiest, part_name
from cowsim.subnet.channels import Channels, Reals


def _loads(channels: Channels, load: Reals) -> list[dict[str, Any]]:
    return [
        {"link": channels.channel_name(channel), "load": float(load[channel])} for channel in busiest(load)
    ]


def _bandwidth(channels: Channels, found: Bandwidth) -> dict[str, Any]:
    return {
        "bisection": found.bisection.mean,
        "bisection_ci95": found.bisection.ci95,
        "bisection_range": [found.bisection.low, found.bisection.high],
        "pairings": found.bisection.pairings,
        "uniform": found.uniform,
        "busiest_links": _loads(channels, found.load),
        "worst_shift": {
            "distance": found.shift.distance,
            "share": found.shift.share,
            "shifts_tried": found.shift.tried,
            "busiest_links": _loads(channels, found.shift.load),
        },
    }


def summary(audit: Audit, verdict: list[Finding], export_command: str) -> dict[str, Any]:
    channels, names = audit.channels, audit.channels.switch_names
    arriving = len(channels.leaf) * (len(channels.leaf) - 1) - sum(fault.pairs for fault in audit.faults)
    return {
        "routing": audit.routed.name,
        "from_tables": audit.tables is not None,
        "verdict": [{"severity": finding.severity.name.lower(), "text": finding.text} for finding in verdict],
        "deadlock_free": audit.deadlock_free,
        "cycle": [
            {
                "link": channels.channel_name(step.channel),
                "lane": step.lane,
                "source": channels.host_port(step.source),
                "destination": channels.host_port(step.destination),
            }
            for step in audit.loop
        ]
        or [{"link": link} for link in audit.routed.cycle],
        "unreachable_pairs": audit.unreachable_pairs,
        "table_faults": [
            {
                "switch": names[fault.switch],
                "fault": fault.ending.name.lower(),
                "lids": fault.lids,
                "pairs": fault.pairs,
            }
            for fault in audit.faults
        ],
        "lanes_used": audit.lanes_used,
        "mean_hops": float(audit.routes_on.sum()) / arriving if arriving else None,
        "busiest_link_routes": round(float(audit.routes_on.max(initial=0))),
        "idle_links": len(audit.idle),
        "idle_cables": [channels.cable_name(cable) for cable in audit.idle],
        "slow_links": [
            {
                "link": channels.cable_name(cable),
                "rate": channels.rate_name(cable),
                "gbps": channels.cables[cable].gbps,
                "usual_rate": channels.rate_name(usual),
                "usual_gbps": channels.cables[usual].gbps,
            }
            for cable, usual in audit.slow
        ],
        "missing_cables": [
            {"switches": [names[gap.a], names[gap.b]], "cables": gap.cables, "expected": gap.expected}
            for gap in audit.gaps
        ],
        "leaves": [
            {
                "switch": names[leaf.switch],
                "hosts": leaf.hosts,
                "oversubscription": leaf.host_gbps / leaf.uplink_gbps,
            }
            for leaf in audit.leaves
        ],
        **_bandwidth(channels, audit.whole),
        "job": audit.job and {"host_ports": len(audit.job.members), **_bandwidth(channels, audit.job)},
        "failures": [
            {
                "kind": "switch" if failure.part.cable is None else "cable",
                "name": part_name(channels, failure.part),
                **{key: value for key, value in failure._asdict().items() if key != "part"},
            }
            for failure in audit.failures
        ],
        "failure_candidates": audit.failure_candidates,
        "alternative": audit.alternative
        and {
            "routing": audit.alternative.routing,
            "bisection": audit.alternative.bandwidth.bisection.mean,
            "uniform": audit.alternative.bandwidth.uniform,
            "command": export_command,
        },
    }
