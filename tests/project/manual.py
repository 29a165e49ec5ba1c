"""The code blocks of the manual, with the HTML comments before them that say how each is tested.

needs: omnetpp|inet    only where that is installed
file: NAME             the block is written to this file
quick: ARGUMENTS       added to each command of the block
status: N              the block's exit status
tested by: PATH        that test runs it
"""

import re
from typing import NamedTuple

from support import ROOT

PAGES = sorted(
    str(page.relative_to(ROOT))
    for pattern in ("README.md", "docs/*.md", "simulations/*/README.md", "examples/*/README.md")
    for page in ROOT.glob(pattern)
)
_BLOCK = re.compile(r"((?:^<!-- [^\n]* -->\n)*)^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str
    notes: dict


def blocks_of(page):
    return [
        Block(language, text, dict(re.findall(r"<!-- ([a-z ]+): (.*?) -->", comments)))
        for comments, language, text in _BLOCK.findall((ROOT / page).read_text())
    ]


def quick_form(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    commands = [re.sub(r"\s+# .*", "", line) for line in lines]
    if "quick" in block.notes:
        commands = [f"{command} {block.notes['quick']}" for command in commands if command.strip()]
    return "\n".join(command.replace("cowsim reproduce", "cowsim reproduce --quick") for command in commands)
