"""Where the kernel, the NED types and the studies are, in a checkout or an installed wheel."""

import os
from pathlib import Path

from cowsim.errors import CowsimError

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_bundled"

IN_CHECKOUT = not _BUNDLED.is_dir()
ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _BUNDLED
NED = ROOT / "ned"
SIMULATIONS = ROOT / "simulations"
KERNEL_NAME = "cowsim-kernel"


def kernel_executable() -> Path:
    """The embedded kernel. COWSIM_KERNEL names another build of it."""
    default = ROOT / ("build/release" if IN_CHECKOUT else "bin") / KERNEL_NAME
    kernel = Path(os.environ.get("COWSIM_KERNEL", default))
    if not kernel.is_file():
        raise CowsimError(f"the embedded kernel is not at {kernel}; run make")
    return kernel
