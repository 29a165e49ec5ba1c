"""The marks by which a topology file's format is known, and those of files that are something else."""

import re
from typing import NamedTuple

from cowsim.topology.draft import Draft

_COMMENT = re.compile(r"^[ \t]*(?:(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z))", re.MULTILINE)
_REACH = 2**16
_LINE = r"^[ \t]*+"


class Format(NamedTuple):
    title: str
    marks: str | None
    """Looked for outside comments. Without any, the format has to be asked for."""


# The first whose marks are found reads the file, by the module of `formats` that has its name.
FORMATS = {
    "wiring": Format("a wiring file", rf"{_LINE}cowsim-wiring\b"),
    "graphml": Format("GraphML", rf"\A<[?!a-z]|{_LINE}<graphml\b"),
    "dot": Format(
        "DOT", rf'{_LINE}(?:strict\s++)?(?:di)?graph\b\s*+(?:(?:"[^"]*+"|[^\s{{\["]++)\s*+)?(?://.*+\s*+)?\{{'
    ),
    "gml": Format(
        "GML", rf'{_LINE}(?:\w++[ \t]++(?:"[^"\n]*+"|[\d.]++)[ \t]++)*graph\s*+\[\s*+(?:[a-z_#\]]|\Z)'
    ),
    "ned": Format(
        "NED",
        rf"{_LINE}(?:package\s++[\w.]++\s*+;|(?:network|module|simple)\s++\w+\s*+(?:\{{|//|extends\b|like\b))",
    ),
    "slurm": Format("Slurm's topology", rf"{_LINE}(?:(?:Switch|Block)Name[ \t]*+=|Include[ \t]++\S*[./]\S)"),
    "slurm-yaml": Format(
        "Slurm's topology.yaml", rf"{_LINE}(?:-[ \t]++topology|(?:-[ \t]++)?cluster_default):"
    ),
    "ibnet": Format("ibnetdiscover's or ibsim's nodes", rf'{_LINE}(?:Switch|Ca|Hca|Rt)[ \t]*+\d++[ \t]*+"'),
    "ibports": Format("ibnetdiscover's ports", rf"{_LINE}(?:SW|CA|RT)\s++\d++\s++\d++\s++0x[0-9a-f]{{16}}\s"),
    "iblinkinfo": Format("iblinkinfo's links", r"\d\[[ \t\d]{0,9}\][ \t]*+==\("),
    "lst": Format("a subnet's .lst", rf"{_LINE}\{{\s*+[\w-]++\s++Ports:\w++\s++SystemGUID:"),
    "ns3": Format(
        "a topology of HPCC, ASTRA-sim or SimAI",
        rf"{_LINE}\d++(?:[ \t,;]++\d++){{2}}(?:(?:[ \t,;]++\d++){{2}}[ \t,;]++\w++)?[ \t,;]*+\n"
        r"[\s,;]*+\d[\d \t,;]*+\n(?:[\s,;]*+\d++[ \t,;]*+\n){0,999}+"
        r"[\s,;]*+\d++[ \t,;]++\d++[ \t,;]++[\d.]++[kmgt]?i?b(?:ps|/s)",
    ),
    "anynet": Format(
        "BookSim's anynet",
        rf"{_LINE}(?:(?:router|node)[ \t]+\d+[ \t]+(?:router|node)[ \t]+\S|router[ \t]+\d+[ \t]*$)",
    ),
    "edgelist": Format("an edge list", None),
    "adjlist": Format("an adjacency list", None),
}

_LIST_LINKS = "write its links as an edge list"
_GIVE_FABRIC = "the topology is the output of ibnetdiscover or iblinkinfo"
# What each seems to be, and what to do instead.
_OTHER_FILES = {
    r'\A(?:\{\s*+"|\[\s*+[\[{])': ("JSON, which is not read", _LIST_LINKS),
    rf"{_LINE}<platform\b": ("a SimGrid platform", f"use a generator such as clos, or {_LIST_LINKS}"),
    rf"{_LINE}(?:Podsize|Radix_Down)[ \t]++\d": (
        "htsim's fat tree by tiers",
        "use the generator fattree or clos",
    ),
    rf"{_LINE}(?:(?:Uni|Multi)cast m?lids\b|(?:osm_ucast_mgr_)?dump_ucast_routes)": (
        "a switch's forwarding table, as from ibroute or OpenSM",
        _GIVE_FABRIC,
    ),
    r"\A0x[0-9a-f]{16} \d++ \d++$": ("a list of paths' service levels", _GIVE_FABRIC),
    rf"{_LINE}CA '[^'\n]++'$|{_LINE}hca_id:": ("the state of one adapter, as from ibstat", _GIVE_FABRIC),
    rf"{_LINE}(?:Switch|Ca)\s*+: 0x\w++ ports \d": (
        "a list of nodes without links, as from ibnodes",
        _GIVE_FABRIC,
    ),
    rf"{_LINE}START_NODES$": ("ibdiagnet's database", "give its ibdiagnet2.lst"),
    rf"{_LINE}npus_count[ \t]*+:": (
        "a network of ASTRA-sim's analytical model",
        "use a generator, or the topology file of its ns-3 model",
    ),
    rf"{_LINE}\*Vertices[ \t]++\d": ("a Pajek network", _LIST_LINKS),
    rf"{_LINE}Topology: \( ?\d++ Nodes": ("a BRITE topology", _LIST_LINKS),
    rf"{_LINE}p[ \t]++[a-z]++[ \t]++\d++[ \t]++\d++[ \t]*+$": ("a DIMACS graph", _LIST_LINKS),
    rf"{_LINE}\S++[ \t]++(?:max_)?slots=\d": ("an MPI hostfile, which has no cables", _LIST_LINKS),
    rf"{_LINE}num_ranks[ \t]++\d": ("a GOAL workload", "give it to cowsim app"),
    rf"{_LINE}\[(?:General|Config [^\]\n]++)\]": ("an ini file", "give it to cowsim run"),
}


def recognise(text: str, draft: Draft) -> str:
    """The name of the text's format. An edge list's marks lie in its rows, so its reader looks for them."""
    opening = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    blank = opening[: len(opening) - len(opening.lstrip())]
    opening = opening[len(blank) : len(blank) + _REACH]

    def find(marks: str | None) -> re.Match[str] | None:
        return re.search(marks, opening, re.MULTILINE | re.IGNORECASE) if marks else None

    name = next((name for name, known in FORMATS.items() if find(known.marks)), "edgelist")
    for marks, (kind, remedy) in _OTHER_FILES.items() if name in ("edgelist", "graphml") else ():
        if found := find(marks):
            line = 1 + blank.count("\n") + opening.count("\n", 0, found.start())
            draft.refuse(f"this seems to be {kind}; {remedy}. If it is not, give --format", line)
    return name
