"""What a comparison finds, and how its rows are drawn from runs."""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cowsim.cluster.point import origin_of, state_of
from cowsim.resultfile import RunRecords
from cowsim.topology import Topology

Row = dict[str, Any]

TABLES = ("summary", "searches", "curves", "links")
PICTURES = ("curves", "network")
PICTURE_FORMATS = ("png", "svg")
FILES = (
    *(f"{name}.csv" for name in TABLES),
    *(f"{name}.{kind}" for name in PICTURES for kind in PICTURE_FORMATS),
)

_PORT_USE = re.compile(r"\.switch\[(\d+)\](?:\.crossbar)? linkUse\[(\d+)\]$")


@dataclass(frozen=True)
class Findings:
    network: Topology  # without its failed links
    summary: list[Row]  # a row a routing
    searches: list[Row]  # a row a routing and seed set
    curves: list[Row]  # a row a routing and load
    links: list[Row]  # a row a routing and link between switches: its use at saturation
    deadlocks: list[str]


def search_row(label: str, run: RunRecords) -> Row:
    scalars = run.scalars_of("monitor")
    deadlocked = state_of(run) == "deadlocked"
    return {
        "routing": label,
        "saturation": math.nan if deadlocked else scalars["saturation"],
        "lowest_refused": math.nan if deadlocked else scalars["saturationAbove"],
        "deadlocked": deadlocked,
        **origin_of(run),
    }


def saturation_interval(found: Sequence[float], refused: Sequence[float]) -> float:
    """Half-width at 95%: Student's t over the seed sets, plus the gap that the searches left open."""
    from scipy.special import stdtrit

    if not all(map(math.isfinite, found)):
        return math.nan
    spread = stdtrit(len(found) - 1, 0.975) * statistics.stdev(found) / math.sqrt(len(found))
    gaps = [high - low for low, high in zip(found, refused, strict=True) if math.isfinite(high)]
    return float(spread + (statistics.fmean(gaps) if gaps else 0))


def carries_more(one: Row, other: Row) -> bool:
    """Whether a routing's saturation lies above another's by more than the intervals allow."""
    if math.isnan(other["saturation"]):
        return not math.isnan(one["saturation"])
    doubt = math.hypot(one["saturation_ci95"], other["saturation_ci95"])
    return bool(one["saturation"] - other["saturation"] > doubt)


def _port_use(run: RunRecords) -> dict[tuple[int, int], float]:
    """By switch and port, the share of time that it sends."""
    use = {}
    for item, value in zip(run.scalar_items, run.scalar_values, strict=True):
        if port := _PORT_USE.search(f"{item.module} {item.name}"):
            use[int(port[1]), int(port[2])] = value
    return use


def link_rows(label: str, network: Topology, run: RunRecords) -> list[Row]:
    use = _port_use(run)
    return [
        {
            "routing": label,
            "switch_a": link.a,
            "port_a": link.a_port,
            "switch_b": link.b,
            "port_b": link.b_port,
            "use_a_to_b": use.get((link.a, link.a_port or 0), math.nan),
            "use_b_to_a": use.get((link.b, link.b_port or 0), math.nan),
        }
        for link in network.links
    ]


def busier_direction(link: Row) -> float:
    return float(max(link["use_a_to_b"], link["use_b_to_a"]))


def busiest_link(links: Sequence[Row]) -> Row:
    link = max(links, key=busier_direction, default=None)
    return {
        "busiest_link": f"{link['switch_a']}-{link['switch_b']}" if link else None,
        "busiest_link_use": busier_direction(link) if link else math.nan,
    }


def bottleneck(links: Sequence[Row], network: Topology, run: RunRecords) -> Row:
    """The busiest link between switches, or a busier one to a host, as that of a hot spot is."""
    use = _port_use(run)
    candidates = [busiest_link(links)] if links else []
    candidates += (
        {"busiest_link": f"{link.b}-host {link.a}", "busiest_link_use": use[link.b, link.b_port or 0]}
        for link in network.host_links
        if (link.b, link.b_port or 0) in use
    )
    return max(candidates, key=lambda row: row["busiest_link_use"], default=busiest_link(links))
