"""InfiniBand, as the commands' options describe it."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from cowsim.cluster import settings
from cowsim.cluster.fabrics.rated import RatedFabric, picoseconds
from cowsim.cluster.failures import failure_assignments
from cowsim.ini.description import Assignments, RunDescription
from cowsim.subnet.lids import LAST_LID, lids_needed
from cowsim.topology import Topology

MOST_LANES = 15


def _whole(option: str, value: object, least: int = 1, most: int = 2**31 - 1) -> int | None:
    return None if value is None else settings.whole_number(option, value, least, most)


class Infiniband(RatedFabric):
    own_options = (
        *RatedFabric.own_options,
        *("itb_cycles", "lanes", "queueing", "high_weights", "low_weights", "high_limit"),
        *("tables", "path_sls", "sl2vl"),
        *("fail", "reroute_after"),
    )
    option_of_parameter: ClassVar[Mapping[str, str]] = {
        **RatedFabric.option_of_parameter,
        "events": "--fail",
        "highLimit": "--high-limit",
        "highWeights": "--high-weights",
        "itbDelay": "--itb-cycles",
        "lanes": "--lanes",
        "lowWeights": "--low-weights",
        "queueing": "--queueing",
        "rerouteDelay": "--reroute-after",
    }
    default_routing = "AUTO"
    usual_routings = ("AUTO", "UPDN", "UD_ITB", "ADAPTIVE")
    title = "InfiniBand"
    subnet_type = "cowsim.infiniband.Subnet"

    def __init__(self, options: settings.Options, topology: Topology) -> None:
        super().__init__(options, topology)
        if (needed := lids_needed(topology)) > LAST_LID:
            logging.getLogger("cowsim").warning(
                "this network needs %s LIDs, more than the %s unicast LIDs of one real InfiniBand subnet",
                f"{needed:,}",
                f"{LAST_LID:,}",
            )

    @property
    def network(self) -> str:
        return "cowsim.networks.InfinibandCluster"

    def hardware(self) -> Assignments:
        given = self.options
        return {
            **super().hardware(),
            **failure_assignments(given, self.topology),
            "*.dataLanes": _whole("--lanes", given.get("lanes"), most=MOST_LANES),
            "**.nic.itbDelay": picoseconds("--itb-cycles", given.get("itb_cycles")),
            "*.switch[*].queueing": given.get("queueing"),
            "*.switch[*].highWeights": given.get("high_weights"),
            "*.switch[*].lowWeights": given.get("low_weights"),
            "*.switch[*].highLimit": _whole("--high-limit", given.get("high_limit"), 0, 255),
        }

    def surveyed(self, run: RunDescription) -> RunDescription:
        return replace(run, network="cowsim.routing.SurveyedInfinibandCluster")
