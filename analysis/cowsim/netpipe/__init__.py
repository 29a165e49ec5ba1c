"""NetPIPE on simulated interconnects. The graphs, which need matplotlib, are in `cowsim.netpipe.graphs`."""

from types import ModuleType

from cowsim.campaign.extension import Extension
from cowsim.netpipe.curve import Row, curve_of, np_out_text, peak_mbps
from cowsim.netpipe.profiles import PROFILES, Profile, find_profile, run_profile
from cowsim.submodules import submodule

__all__ = [
    "PROFILES",
    "Extension",
    "Profile",
    "Row",
    "curve_of",
    "find_profile",
    "np_out_text",
    "peak_mbps",
    "run_profile",
]


def __getattr__(name: str) -> ModuleType:
    return submodule(__name__, name)
