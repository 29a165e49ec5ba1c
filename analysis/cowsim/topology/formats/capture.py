"""A tool's output as people save it: under a title, between a shell's prompts, among the tool's warnings."""

import re

from cowsim.topology.draft import Draft

_NOISE = re.compile(r"#|ibwarn:|src/\S{1,80}\.c:\d+;", re.IGNORECASE)
_PROMPT = re.compile(
    r"(?:\(\S{1,80}\) )?(?:\[?[\w.-]{1,80}@[^$#>%]{1,200}|[\w.:~/-]{0,200} ?)[$#>%](?: .*)?"
    r"|exit|logout|Script done.*"
)


def pass_over(row: str, line: int, started: bool, expected: str, draft: Draft) -> None:
    """For a stripped row that is no record. Once the records have `started`, it may be a damaged one."""
    if not row.strip(",;") or _NOISE.match(row):
        return
    if _PROMPT.fullmatch(row):
        draft.warn("skipped a shell's prompt", line)
    elif started:
        draft.refuse(f"expected {expected}", line)
    else:
        draft.warn("skipped this line before the first node", line)
