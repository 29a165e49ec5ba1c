"""NetPIPE between two hosts of a topology."""

from dataclasses import replace

from cowsim.cluster import settings
from cowsim.cluster.experiment import experiment
from cowsim.cluster.settings import Options
from cowsim.cluster.tables import only_routing
from cowsim.errors import InputError
from cowsim.ini.description import Quantity, first_of
from cowsim.netpipe.curve import Row, curve_of
from cowsim.netpipe.hosts import host_model
from cowsim.netpipe.profiles import Profile
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource

ONE_SWITCH = "full:1"


def _pair(between: tuple[int, int] | None, hosts: int) -> tuple[int, int]:
    if hosts < 2:
        raise InputError("--on: NetPIPE needs two hosts, and this topology has one")
    first, second = (
        settings.whole_number("--between", host, most=hosts - 1) for host in between or (0, hosts - 1)
    )
    if first == second:
        raise InputError("--between: give two different hosts")
    return first, second


def run_on(
    profile: Profile | str,
    topology: TopologySource = ONE_SWITCH,
    options: Options | None = None,
    *,
    routing: Routing | None = None,
    between: tuple[int, int] | None = None,
    largest: int | None = None,
) -> list[Row]:
    """The curve between two hosts of the profile's kind: by default, the topology's first and last."""
    host = host_model(profile)
    with experiment(topology, host.options(options or {})) as bench:
        bench.reserve("outputFile")
        first, second = _pair(between, len(bench.network.hosts))
        chosen = {
            f"*.host[{first}].app[0].peer": second,
            "*.host[*].app[*].largestSize": None if largest is None else Quantity(largest, "B"),
        }
        run = replace(
            bench.describe(only_routing(routing, bench.options)), workload=first_of(chosen, host.netpipe)
        )
        campaign = bench.run("netpipe", {"NetPipe": host.describe(run)})
        if campaign.deadlocks:
            raise campaign.deadlocks[0].error
        if curve := curve_of(campaign.load()):
            return curve
    raise InputError("NetPIPE measured no size before time ran out")
