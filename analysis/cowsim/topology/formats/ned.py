"""A NED network, of cowsim's modules or of the user's own."""

import json
import math
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from cowsim.building.queries import NedLink, NedModule, ned_defaults, ned_network
from cowsim.errors import InputError
from cowsim.files import read_text
from cowsim.ned.faults import UnsupportedError
from cowsim.topology.draft import Cable, Device, Draft
from cowsim.topology.formats.attributes import read_rate
from cowsim.topology.rates import Rate

_OURS = {"cowsim.contract.ISwitch": False, "cowsim.contract.IHost": True, "cowsim.myrinet.Host": True}
_SWITCH_WORD = re.compile(r"switch|router|bridge|hub|crossbar", re.IGNORECASE)
_HOST_WORD = re.compile(r"host|server|client|computer|terminal|endpoint|hca", re.IGNORECASE)
_IMPORT = re.compile(r"\bimport\s+(\w+)\.")
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
# As an export records the names that NED has no place for.
_NAME = re.compile(r'^[ \t]*// (\w+\[\d+\]) is ("(?:[^"\\\x00-\x1f]|\\["\\])*")[ \t]*$', re.MULTILINE)
_RATE = re.compile(r"; // rate (\S+)\s*$")
_IN_CYCLES = re.compile(r"\* ?parent\.cycle\b")


def read(text: str, draft: Draft) -> None:
    path = Path(draft.source).resolve()
    try:
        network = ned_network(path, draft.choices.network, ned_path=_ned_path(text, path))
    except UnsupportedError as error:
        cause = error.cause.partition("; use --kernel")[0]
        raise InputError(f"{cause}; list its links in another format", error.file, error.line) from None
    except InputError as error:
        if error.cause.startswith("expected one network") and not error.cause.endswith(" none"):
            draft.refuse(f"{error.cause}; choose one with --network")
        raise
    names = {module: json.loads(name) for module, name in _NAME.findall(text)}
    is_host = _find_hosts(network.modules, network.links, draft)
    ours = {module.name: module for module in network.modules if not _OURS.keys().isdisjoint(module.types)}
    for name in (module.name for module in network.modules if module.name in is_host):
        # As in Cluster, switch[3] is just switch 3.
        shown = names.get(name, "" if re.fullmatch(r"(switch|host)\[\d+\]", name) else name)
        ports = ours[name].gates.get("port") if name in ours else None
        draft.add_device(name, Device(shown, is_host[name], None, ports))

    cable, cycle = ned_defaults("cowsim.myrinet.Cable"), ned_defaults("cowsim.networks.MyrinetBase")["cycle"]
    rows = dict(enumerate(text.split("\n"), 1))
    for link in network.links:
        written = rows.get(link.line or 0, "")
        arc = Cable(link.source, link.target, link.line, directed=True)
        if link.source in ours and link.target in ours:
            arc.a_port, arc.b_port = link.source_index, link.target_index
        length, delay = (float(link.channel.get(name, 0)) for name in ("length", "delay"))
        if length != cable["length"]:
            arc.metres = length
        if delay and not math.isclose(delay, length * float(cable["delayPerMetre"])):
            arc.cycles = math.ceil(round(delay / float(cycle), 6))
            if not _IN_CYCLES.search(written):
                arc.nanoseconds = round(delay * 1e9, 3)
        if datarate := float(link.channel.get("datarate", 0)):
            arc.rate = Rate(datarate / 1e9)
        elif comment := _RATE.search(written):
            arc.rate = read_rate(draft, comment[1], link.line)
        draft.add_cable(arc)


def _ned_path(text: str, path: Path) -> list[Path]:
    """The folders of NEDPATH, and those packages under the root of the file's own that it may need."""
    folders = [Path(name) for name in re.split("[:;]", os.environ.get("NEDPATH", "")) if name]
    package = match[1].split(".") if (match := _PACKAGE.search(text)) else []
    root, packages = path.parent, []
    while package and root.name == package[-1]:
        root, packages = root.parent, [root]
        package.pop()
    if package:
        # A package.ned may give the root folder a package that is not in its name.
        return [*folders, root] if (root / "package.ned").is_file() else folders
    # The root may be a home folder, so only what is imported is loaded.
    texts = [text]
    while texts:
        for folder in (root / name for name in _IMPORT.findall(texts.pop())):
            if folder not in packages and os.path.isdir(folder):  # noqa: PTH112 (a long name raises)
                packages.append(folder)
                texts += (read_text(file) for file in folder.rglob("*.ned") if file.is_file())
    return folders + packages


def _find_hosts(modules: list[NedModule], links: list[NedLink], draft: Draft) -> dict[str, bool]:
    """Whether each module is a host. One without connections is left out, unless it is a type of ours."""
    cables = Counter(link.source for link in links) | Counter(link.target for link in links)
    is_host: dict[str, bool] = {}
    unknown: dict[str, list[str]] = defaultdict(list)
    for module in modules:
        kind = module.types[0].rpartition(".")[2]
        if known := _OURS.keys() & module.types:
            is_host[module.name] = _OURS[known.pop()]
        elif module.name not in cables:
            continue
        elif _SWITCH_WORD.search(f"{kind} {module.name}"):
            is_host[module.name] = False
        elif _HOST_WORD.search(f"{kind} {module.name}"):
            is_host[module.name] = True
        else:
            unknown[kind].append(module.name)
    has_switches = not all(is_host.values())
    for kind, names in unknown.items():
        are_hosts = has_switches and all(cables[name] == 1 for name in names)
        draft.warn(f"took the modules of type {kind} for {'hosts' if are_hosts else 'switches'}")
        is_host |= dict.fromkeys(names, are_hosts)
    return is_host
