"""Putting a page together. Names reach it as escaped text or as JSON, and its scripts keep them text."""

from pathlib import Path
from typing import Any

import jinja2

from cowsim.files import write_text
from cowsim.pages.layout import node_places
from cowsim.subnet.channels import Channels
from cowsim.topology.tiers import tiers_of


def _drawing(channels: Channels) -> dict[str, Any]:
    topology = channels.topology
    tiers = tiers_of(topology) if topology.links else None
    x, y = node_places(topology, tiers).round(6).T.tolist()
    switches, cables = len(topology.switches), channels.cables
    return {
        "switches": switches,
        "tiered": bool(tiers),
        "leaves": tiers.count(0) if tiers else 0,
        "nodes": {
            "name": channels.switch_names + channels.host_names,
            "title": [node.name for node in (*topology.switches, *topology.hosts)],
            "x": x,
            "y": y,
        },
        "cables": {
            "a": [link.a for link in topology.links] + [switches + link.a for link in topology.host_links],
            "b": [link.b for link in cables],
            "aPort": [link.a_port for link in topology.links]
            + [channels.host_port_number(number) for number in range(len(topology.host_links))],
            "bPort": [link.b_port for link in cables],
            "rate": [channels.rate_name(cable) for cable in range(len(cables))],
        },
    }


def write_page(path: Path, template: str, channels: Channels, data: dict[str, Any], **texts: Any) -> None:
    from plotly.offline import get_plotlyjs

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cowsim.pages"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    page = environment.get_template(template)
    write_text(path, page.render(data={"fabric": _drawing(channels), **data}, plotly=get_plotlyjs(), **texts))
