"""NetPIPE on simulated interconnects. The graphs, which need matplotlib, are in `cowsim.netpipe.graphs`."""

from cowsim.campaign.extension import Extension
from cowsim.netpipe.curve import Row, curve_of, np_out_text, peak_mbps
from cowsim.netpipe.profiles import PROFILES, Profile, find_profile, run_profile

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
