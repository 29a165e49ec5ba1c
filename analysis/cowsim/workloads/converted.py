"""What a reader says of the file that it wrote."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Converted:
    ranks: int
    cpus: int = 1  # that a rank uses
    nics: int = 1
    unmodelled: Counter[str] = field(default_factory=Counter)  # calls that take no time and send nothing
    approximated: Counter[str] = field(default_factory=Counter)  # "call: how"
