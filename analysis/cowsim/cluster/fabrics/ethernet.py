"""Switched Ethernet, as the commands' options describe it."""

from dataclasses import replace

from cowsim.cluster.fabrics.rated import RatedFabric
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, RunDescription
from cowsim.routing.names import Routing


class Ethernet(RatedFabric):
    own_options = (*RatedFabric.own_options, "pause")
    default_routing = "ECMP"
    usual_routings = ("ECMP", "UD")
    title = "Ethernet"
    subnet_type = "cowsim.ethernet.Lan"

    @property
    def network(self) -> str:
        return "cowsim.networks.EthernetCluster"

    def hardware(self) -> Assignments:
        return {**super().hardware(), "*.pause": bool(self.options.get("pause")) or None}

    def routing(self, routing: Routing) -> Assignments:
        assigned = super().routing(routing)
        if "ITB" in str(assigned["**.routing"]):
            raise InputError(f"--routing: {routing} uses ITBs, which Ethernet lacks; try ECMP")
        return assigned

    def surveyed(self, run: RunDescription) -> RunDescription:
        return replace(run, network="cowsim.routing.SurveyedEthernetCluster")
