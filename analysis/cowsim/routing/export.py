"""The forwarding tables that the mapper computes for a network."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cowsim.errors import InputError
from cowsim.ini.description import Assignments, RunDescription
from cowsim.kernels import Kernel
from cowsim.routing.forwarding import Forwarding
from cowsim.routing.names import BY_DESTINATION, Routing, routing_assignments, routing_name
from cowsim.routing.survey import SURVEYED_INFINIBAND, TopologySource, run_survey
from cowsim.topology import load_topology


class NotByDestinationError(InputError):
    """The routing has no forwarding tables."""


def compute_forwarding(
    topology: TopologySource,
    routing: Routing = "AUTO",
    *,
    lanes: int | None = None,
    root: int | None = None,
    failed_links: str = "",
    failed_switches: str = "",
    largest_component: bool = False,
    overrides: Sequence[str] = (),
    kernel: Kernel = Kernel.EMBEDDED,
) -> Forwarding:
    """On InfiniBand, with at most `lanes` lanes. Hosts that are cut off have no ends.

    Failures are written as for `--failed-links` and `--failed-switches`. `overrides` are ini lines.
    """
    chosen = routing_assignments(
        routing,
        root=root,
        failed_links=failed_links,
        failed_switches=failed_switches,
        largest_component=largest_component,
    )
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        run = RunDescription(
            overrides=overrides,
            routing=chosen,
            fabric={"*.dataLanes": lanes},
            network=SURVEYED_INFINIBAND,
            topology=load_topology(topology).cluster_spec(Path(folder).resolve()),
        )
        return forwarding_of(run, routing, kernel)


def forwarding_of(run: RunDescription, routing: Routing, kernel: Kernel) -> Forwarding:
    """Of a run with that routing, whose network has a submodule `survey`."""
    name = routing_name(routing)
    if name not in BY_DESTINATION and (name.lower().endswith(".csv") or not Path(name).is_file()):
        raise NotByDestinationError(
            f"the routes of {name} do not go by destination, so they have no forwarding tables; "
            f"those of {', '.join(BY_DESTINATION)} do"
        )
    with tempfile.TemporaryDirectory(prefix="cowsim-") as folder:
        file = Path(folder).resolve() / "routes.forwarding"
        wanted: Assignments = {"**.survey.followRoutes": False, "**.mapper.forwardingFile": file}
        report, _ = run_survey(run, wanted, kernel)
        return replace(Forwarding.read(file), routing=report["chosen"] or name)
