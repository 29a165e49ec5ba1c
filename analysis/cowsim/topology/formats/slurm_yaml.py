"""Slurm's topology.yaml: a list of topologies, each a tree or blocks."""

import yaml

from cowsim.topology.draft import MAX_NESTING, Draft
from cowsim.topology.formats.slurm import add_record

LARGEST_YAML = 8 * 2**20

_RECORD_KEYS = {"switch": "switchname", "block": "blockname", "children": "switches", "nodes": "nodes"}


def read(text: str, draft: Draft) -> None:
    entries = [_mapping(node, draft) for node in _sequence(_compose(text, draft), "topologies", draft)]
    name, entry = _choose({_scalar(each.get("topology"), draft): each for each in entries}, draft)
    for kind, listed in (("tree", "switches"), ("block", "blocks")):
        if kind in entry:
            for node in _sequence(_mapping(entry[kind], draft).get(listed, entry[kind]), listed, draft):
                add_record(_record(node, draft), draft, _line(node))
            return
    line = _line(next(iter(entry.values()), None))
    draft.refuse(f"the topology {name!r} is neither a tree nor blocks, so it lists no network", line)


def _compose(text: str, draft: Draft) -> yaml.Node | None:
    """Nodes rather than values: they have lines, and a name such as 010 or no stays text."""
    if len(text) > LARGEST_YAML:
        draft.refuse(f"larger than the limit of {LARGEST_YAML >> 20} MiB for a YAML file")
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                draft.refuse(f"nested deeper than the limit of {MAX_NESTING}", _line(event))
        root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        draft.refuse(f"bad YAML: {error.problem}", error.problem_mark.line + 1 if error.problem_mark else 1)
    except (yaml.YAMLError, ValueError, OverflowError):
        draft.refuse("bad YAML: it holds a character or an escape that YAML does not allow", 1)
    return root


def _choose(entries: dict[str, dict[str, yaml.Node]], draft: Draft) -> tuple[str, dict[str, yaml.Node]]:
    name, names = draft.choices.network, ", ".join(entries)
    if name is None:
        defaults = [
            key
            for key, entry in entries.items()
            if _scalar(entry.get("cluster_default"), draft).lower() == "true"
        ]
        if not defaults and len(entries) != 1:
            draft.refuse(f"no topology is the cluster's default; choose with --network among: {names}", 1)
        name = (defaults or list(entries))[0]
        if len(entries) > 1:
            draft.warn(f"took the cluster's default topology, {name}; --network chooses among {names}")
    elif name not in entries:
        draft.refuse(f"--network: there is no topology {name}, only {names}")
    return name, entries[name]


def _record(node: yaml.Node, draft: Draft) -> dict[str, str]:
    """With the keys of topology.conf."""
    record = {}
    for key, value in _mapping(node, draft).items():
        if key not in _RECORD_KEYS:
            draft.refuse(f"expected switch, block, children or nodes, not {key!r}", _line(value))
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        record[_RECORD_KEYS[key]] = ",".join(_scalar(item, draft) for item in items)
    if not record.get("switchname") and not record.get("blockname"):
        draft.refuse("expected an entry that starts with switch: or block:", _line(node))
    return record


def _line(item: yaml.Node | yaml.Event | None) -> int:
    return item.start_mark.line + 1 if item and item.start_mark else 1


def _sequence(node: yaml.Node | None, meaning: str, draft: Draft) -> list[yaml.Node]:
    if not isinstance(node, yaml.SequenceNode):
        draft.refuse(f"expected a list of {meaning}, each after a dash", _line(node))
    return list(node.value)


def _mapping(node: yaml.Node, draft: Draft) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        draft.refuse("expected lines of key: value", _line(node))
    entries = {_scalar(key, draft).lower(): value for key, value in node.value}
    if len(entries) < len(node.value):
        draft.refuse("a key is given twice in this entry; is a dash missing?", _line(node))
    return entries


def _scalar(node: yaml.Node | None, draft: Draft) -> str:
    if node is not None and not isinstance(node, yaml.ScalarNode):
        draft.refuse("expected a name or a list of hosts", _line(node))
    return str(node.value) if node else ""
