"""What a run loads into OMNeT++ besides cowsim's own library."""

import difflib
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cowsim import paths
from cowsim.errors import InputError

_INSTALL = (
    "Install OMNeT++ 6 (https://omnetpp.org) and INET 4.5 (https://inet.omnetpp.org), source the setenv "
    "script of each, and run make inet in a checkout of cowsim"
)
_DECLARATION = re.compile(rb"\b(?:bool|int|double|string|object|xml)\s+(\w+)")
_BUILT_IN = frozenset({"typename", "disabled", "delay", "datarate", "ber", "per"})


@dataclass(frozen=True)
class Extension:
    """Shared libraries and NED folders to load under OMNeT++."""

    libraries: Sequence[Path] = ()
    ned_path: Sequence[Path] = ()

    def refuse_unknown_parameters(self, overrides: Sequence[str]) -> None:
        """OMNeT++ ignores a misspelt key, and our resolver, which would not, cannot read these NED types."""
        if not self.ned_path:
            return
        files = (file for folder in (paths.NED, *self.ned_path) for file in folder.rglob("*.ned"))
        known = _BUILT_IN | {
            name.decode() for file in files for name in _DECLARATION.findall(file.read_bytes())
        }
        for line in overrides:
            key = line.partition("=")[0].strip()
            module, _, name = key.rpartition(".")
            # Options have a hyphen in their name, or no module.
            if module and name.isidentifier() and name not in known:
                hint = "".join(
                    f"; did you mean {near}?" for near in difflib.get_close_matches(name, known, 1)
                )
                raise InputError(f"{key} matches no parameter{hint}")


def inet_extension() -> Extension:
    """INET and cowsim's library for it. If either is missing, the error says what to install."""
    root = os.environ.get("INET_ROOT")
    library = paths.ROOT / "src" / "inet_ext" / "libcowsim_inet.so"
    if shutil.which("opp_run") is None:
        raise InputError(f"TCP/IP runs on INET, but opp_run is not on the PATH. {_INSTALL}")
    if not root:
        raise InputError(f"TCP/IP runs on INET, but INET_ROOT is not set. {_INSTALL}")
    sources = Path(root) / "src"
    built = sorted(sources.glob("libINET.*"))
    if not built or not (sources / "inet").is_dir():
        raise InputError(f"INET_ROOT is {root}, which holds no release build of INET. {_INSTALL}")
    if not library.is_file():
        raise InputError("cowsim's library for INET is not built; run make inet in a checkout of cowsim")
    return Extension([built[0], library], [sources])
