"""The fits that `cowsim refit` knows."""

from cowsim.errors import InputError
from cowsim.netpipe import curve_of, peak_mbps
from cowsim.results import Results
from cowsim.studies.apps.machines import MACHINES
from cowsim.studies.hosts import elan4, gamma, multiedge
from cowsim.studies.hosts.comparison import Point
from cowsim.studies.hosts.fitting import Constant, Fit
from cowsim.studies.hosts.measures import netpipe_job


def _myrinet_points(results: Results) -> list[Point]:
    """The figures are those of GM in Turner and Chen, 2002."""
    curve = curve_of(results)
    return [
        Point("Latency", "us", 16, curve[0].seconds * 1e6, fitted=True),
        Point("Peak", "Mbit/s", 800, peak_mbps(curve), fitted=True),
    ]


_MYRINET = Fit(
    [
        Constant(
            "**.resources.callCost", "us", "a call, and the firmware's time for a message", "the latency"
        ),
        Constant("**.resources.busByteTime", "ns", "a byte on the bus", "the peak"),
    ],
    [netpipe_job("netpipe-myrinet", "Myrinet")],
    _myrinet_points,
)

FITS = {"gamma": gamma.FIT, "elan4": elan4.FIT, "multiedge": multiedge.FIT, "netpipe-myrinet": _MYRINET}
FITS |= {machine.profile: machine.fit() for machine in MACHINES}


def find_fit(text: str) -> Fit:
    name = text.strip().lower()
    if name not in FITS:
        raise InputError(f"there is no fit {text!r}; the fits are {', '.join(FITS)}")
    return FITS[name]
