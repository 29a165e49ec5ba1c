"""What a command needs of a fabric."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar

from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, RunDescription
from cowsim.routing.names import Routing
from cowsim.topology import Link, Topology


class Fabric(ABC):
    """A technology, with the options given for it, on one topology."""

    # Those of `Options` that not every fabric takes. The others' are refused on this one.
    own_options: ClassVar[tuple[str, ...]] = ()
    default_routing: ClassVar[str] = "UD"
    # By which option a user knows a NED parameter, besides those of `OPTION_OF_PARAMETER`.
    option_of_parameter: ClassVar[Mapping[str, str]] = {}
    # What `compare` takes if it is given none.
    usual_routings: ClassVar[tuple[str, ...]] = ("UD", "UD_ITB", "UD_ITB_DET", "UD_ITB_QUEUE")
    # The routing whose saturation sets the low load of `compare`; None for the weakest of those compared.
    baseline: ClassVar[str | None] = "UD"
    # The key that has each switch record the use of its ports.
    port_recording: ClassVar[str] = "**.crossbar.recordPorts"

    def __init__(self, options: Options, topology: Topology) -> None:
        self.options = options
        self.topology = topology

    @property
    @abstractmethod
    def network(self) -> str:
        """The NED type, which has a parameter `topology`."""

    def host_link_gbps(self) -> Counter[float]:
        """How many of the hosts' links run at each rate."""
        raise InputError("--load: on this fabric, give the load in Gbps")

    def gbps_of(self, cables: Sequence[Link]) -> list[float]:
        """The rates at which these cables would run."""
        return [max(self.host_link_gbps())] * len(cables)

    @abstractmethod
    def hardware(self) -> Assignments:
        """Rates, delays and buffers. An option that is not given assigns nothing."""

    @abstractmethod
    def routing(self, routing: Routing) -> Assignments: ...

    @abstractmethod
    def surveyed(self, run: RunDescription) -> RunDescription:
        """The same run, on a network whose submodule `survey` reports on the routes."""
