"""Writing a topology for other tools, in the format that the file's extension names."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.topology.draft import warn
from cowsim.topology.model import Link, Node, Topology, given_lengths, given_properties, quoted

_GRAPHML_KEYS = {
    "node": {"type": "string", "name": "string", "ports": "int"},
    "edge": {"source_port": "int", "target_port": "int", "metres": "double", "cycles": "int"}
    | {"nanoseconds": "double", "gbps": "double", "rate": "string"},
}
_TAKEN_IN_NED = (
    "allowunconnected bool channel channelinterface connections const default double exists extends false "
    "for gates if import index inf inout input int like module moduleinterface nan network null nullptr "
    "object output package parameters parent property simple sizeof string submodules this true typename "
    "types undefined volatile xml xmldoc Cable Host ISwitch MyrinetBase Switch"
)


def export_topology(topology: Topology, path: Path) -> None:
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise InputError(f"the extension names the format, and must be one of {', '.join(_WRITERS)}", path)
    write_text(path, writer(topology, path))


def _edge_list(topology: Topology, path: Path) -> str:
    linked = {switch for link in topology.links for switch in (link.a, link.b)}
    if not linked or len(linked) < len(topology.switches):
        raise InputError("an edge list cannot hold a switch without links; export to .wiring instead", path)
    if (
        len(set(topology.hosts_on_switches())) > 1
        or any(map(given_lengths, topology.links))
        or any(map(given_properties, topology.host_links))
    ):
        warn(str(path), None, "an edge list has no hosts, ports or lengths; a .wiring file keeps them")
    rows = [f"{min(link.a, link.b)} {max(link.a, link.b)}" for link in topology.links]
    if any(link.gbps for link in topology.links):
        rated = (f"{row} {link.rate or link.gbps}" for row, link in zip(rows, topology.links, strict=True))
        rows = ["source target gbps", *rated]
    return "\n".join(rows) + "\n"


def _dot(topology: Topology, _: Path) -> str:
    lines = ["graph network {"]
    for kind, identifier, node in topology.nodes():
        name, shape = quoted(node.name), "box" if kind == "switch" else "ellipse"
        attributes = f"type={kind}, name={name}, ports={node.ports}, label={name}, shape={shape}"
        lines.append(f"    {identifier} [{attributes}];")
    for a, b, link in topology.cables():
        attributes = ", ".join(f'{name}="{value}"' for name, value in _edge_attributes(link).items())
        lines.append(f"    {a} -- {b} [{attributes}];")
    return "\n".join(lines) + "\n}\n"


def _edge_attributes(link: Link) -> dict[str, object]:
    return {"source_port": link.a_port, "target_port": link.b_port, **given_properties(link)}


def _graphml(topology: Topology, _: Path) -> str:
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in _GRAPHML_KEYS.items():
        for name, kind in keys.items():
            ElementTree.SubElement(
                root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
            )
    graph = ElementTree.SubElement(root, "graph", edgedefault="undirected")

    def add(tag: str, xml: dict[str, str], data: dict[str, object]) -> None:
        element = ElementTree.SubElement(graph, tag, xml)
        for key, value in data.items():
            ElementTree.SubElement(element, "data", key=key).text = str(value)

    for kind, identifier, node in topology.nodes():
        add("node", {"id": identifier}, {"type": kind, "name": node.name, "ports": node.ports})
    for a, b, link in topology.cables():
        add("edge", {"source": a, "target": b}, _edge_attributes(link))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def ned_network_name(path: Path) -> str:
    """The file's stem, made a NED identifier."""
    name = re.sub(r"\W", "_", path.stem, flags=re.ASCII)
    return name if name[0].isalpha() and name not in _TAKEN_IN_NED.split() else f"Network_{name}"


def _ned(topology: Topology, path: Path) -> str:
    """Vectors named as in Cluster, so that the same ini keys apply and the same seed gives the same run."""

    def vector(kind: str, declared: str, nodes: tuple[Node, ...]) -> list[str]:
        names = [
            f"{kind}[{n}] is {quoted(node.name)}"
            for n, node in enumerate(nodes)
            if node.name != f"{kind[0]}{n}"
        ]
        return [
            *(f"        // {name}" for name in names),
            f"        {kind}[{len(nodes)}]: {declared} {{",
            "            gates:",
            f"                port[{max((node.ports or 0 for node in nodes), default=0)}];",
            "        }",
        ]

    def connection(kind: str, link: Link) -> str:
        settings = f"length = {link.metres}m; " * bool(link.metres)
        if link.nanoseconds:
            settings += f"delay = {link.nanoseconds}ns; "
        elif link.cycles:
            settings += f"delay = {link.cycles} * parent.cycle; "
        cable = f"Cable {{ {settings}}}" if settings else "Cable"
        ends = f"{kind}[{link.a}].port[{link.a_port}]", f"switch[{link.b}].port[{link.b_port}]"
        rate = f" // rate {link.rate or link.gbps}" * bool(link.gbps)
        return f"        {ends[0]} <--> {cable} <--> {ends[1]};{rate}"

    if topology.rates():
        warn(str(path), None, "this is a Myrinet network, of one speed; the links' rates are only comments")

    lines = [
        "import cowsim.contract.ISwitch;",
        "import cowsim.myrinet.Cable;",
        "import cowsim.myrinet.Host;",
        "import cowsim.networks.MyrinetBase;",
        "",
        f"// {len(topology.switches)} switches and {len(topology.hosts)} hosts.",
        f"network {ned_network_name(path)} extends MyrinetBase",
        "{",
        "    submodules:",
        *vector("switch", '<default("Switch")> like ISwitch', topology.switches),
        *vector("host", "Host", topology.hosts),
        "    connections allowunconnected:",
        *(connection("switch", link) for link in topology.links),
        *(connection("host", link) for link in topology.host_links),
        "}",
    ]
    return "\n".join(lines) + "\n"


def _svg(topology: Topology, _: Path) -> str:
    from matplotlib.figure import Figure

    from cowsim.topology.draw import draw_network

    figure = Figure(figsize=(8, 8), layout="constrained")
    draw_network(figure.add_subplot(), topology)
    picture = io.StringIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()


_WRITERS: dict[str, Callable[[Topology, Path], str]] = {
    ".wiring": lambda topology, _: topology.wiring_text(),
    ".ned": _ned,
    ".txt": _edge_list,
    ".dot": _dot,
    ".graphml": _graphml,
    ".svg": _svg,
}
