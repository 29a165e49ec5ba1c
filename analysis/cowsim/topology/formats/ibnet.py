"""The output of ibnetdiscover, and ibsim's net files."""

import re

from cowsim.topology.draft import Cable, Device, Draft

_NODE = re.compile(r'(switch|ca|hca|rt)\s+(\d{1,9})\s+"([^"]+)"\s*(?:#[^"]*"([^"]*)")?', re.IGNORECASE)
_PORT = r"\[(\d{1,9})\](?:\[ext \d+\])?\s*(?:\(\w+\))?"
_CABLE = re.compile(rf'{_PORT}\s*"([^"]+)"\s*{_PORT}')
# GUID lines, the headings of `ibnetdiscover -g`, and ibsim's console commands.
_SKIPPED = re.compile(r"#|\w+=|(?:non-)?chassis\b|hostname:|do\s", re.IGNORECASE)


def read(text: str, draft: Draft) -> None:
    current = None
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        if node := _NODE.match(row):
            kind, ports, current, description = node.groups()
            is_host = kind.lower() != "switch"
            # Descriptions repeat, so the GUID stays in the name. Ports count from 1.
            name = f"{description} ({current})" if description else current
            draft.add_device(current, Device(name, is_host, line, ports=int(ports) + 1))
        elif (cable := _CABLE.match(row)) and current is not None:
            draft.add_cable(Cable(current, cable[2], line, int(cable[1]), int(cable[3]), directed=True))
        elif row and not _SKIPPED.match(row):
            if current is not None or row.startswith("["):
                draft.refuse('expected a node such as Switch 8 "name", or under it [1] "other"[2]', line)
            draft.warn("skipped this line before the first node", line)
