"""Loads in the units that people use: payload flits/ns/host, Gb/s, or a share of a host's link."""

import logging
import math
import re

from cowsim.cluster.experiment import Experiment
from cowsim.errors import InputError
from cowsim.topology.rates import DECIMAL, parse_rate

GBPS_PER_LOAD = 8  # a flit is a byte


def _host_link_load(bench: Experiment) -> float:
    if bench.given("gbps") or bench.given("cycle"):
        raise InputError("--load: with --set for a link's rate, give the load in Gbps")
    rates = bench.fabric.host_link_gbps()
    if not rates:
        raise InputError("--load: the network has no hosts")
    gbps = max(rates, key=lambda rate: (rates[rate], rate))
    if len(rates) > 1:
        logging.getLogger("cowsim").warning(
            "--load: the hosts' links differ, so this is a share of the commonest rate, %.4g Gb/s", gbps
        )
    return gbps / GBPS_PER_LOAD


def parse_load(load: float | str | None, bench: Experiment) -> float | None:
    """In payload flits/ns/host, from such a number, "80Gbps" or "40%"."""
    if not isinstance(load, str):
        return load
    text = load.strip()
    if share := re.fullmatch(rf"({DECIMAL}) ?%", text, re.ASCII):
        value = float(share[1]) / 100 * _host_link_load(bench)
    else:
        try:
            value = float(text)
        except ValueError:
            try:
                value = parse_rate(text).gbps / GBPS_PER_LOAD
            except ValueError:
                value = math.nan
    if not (math.isfinite(value) and value > 0):
        raise InputError(
            f"--load: {text[:40]} is not a number above 0, in payload flits/ns/host, "
            "or a load such as 80Gbps or 40%"
        )
    return value
