"""`routes --out FILE.lfts`: a routing as tables for `opensm -R file`."""

from pathlib import Path

from cowsim.cluster.experiment import Experiment
from cowsim.errors import InputError
from cowsim.routing import RouteAnalysis
from cowsim.routing.forwarding import Forwarding
from cowsim.routing.names import BY_DESTINATION, ROUTINGS, Routing, routing_name
from cowsim.routing.subnet import traced
from cowsim.subnet.channels import Channels
from cowsim.subnet.exporting import require_addressable, write_lfts


def _refusal(routing: str, reason: str) -> InputError:
    return InputError(
        f"--out: {routing} {reason}, which a file for opensm -R file cannot hold. On InfiniBand, "
        "--routing UPDN always fits, and --routing AUTO --lanes 1 finds the best routing that does"
    )


def export_lfts(bench: Experiment, routing: Routing, size: int | str | None, out: Path) -> RouteAnalysis:
    require_addressable(Channels(bench.network))
    name = routing_name(routing)
    if "ITB" in name and (name in ROUTINGS or not Path(name).exists()):
        raise _refusal(name, "needs in-transit buffers (ITBs)")
    if name not in BY_DESTINATION and (name.lower().endswith(".csv") or not Path(name).is_file()):
        raise _refusal(name, "does not go by destination alone")
    file = bench.folder / "exported.forwarding"
    analysis = bench.survey(routing, size, bench.seed, file)
    if analysis.lanes_used > 1:
        raise _refusal(analysis.chosen or name, f"needs {analysis.lanes_used} lanes here")
    channels = Channels(analysis.working_part(bench.network))
    write_lfts(channels, traced(channels, Forwarding.read(file)).ports, out)
    return analysis
