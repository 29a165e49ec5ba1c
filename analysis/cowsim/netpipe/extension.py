"""What a profile loads into OMNeT++ besides cowsim's own library."""

import os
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


@dataclass(frozen=True)
class Extension:
    """Shared libraries and NED folders to load under OMNeT++."""

    libraries: Sequence[Path] = ()
    ned_path: Sequence[Path] = ()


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
    if not built:
        raise InputError(f"INET_ROOT is {root}, which holds no release build of INET. {_INSTALL}")
    if not library.is_file():
        raise InputError("cowsim's library for INET is not built; run make inet in a checkout of cowsim")
    return Extension([built[0], library], [sources])
