"""The options that `simulate`, `compare` and `replay` share."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from cowsim.cli.options import HostsPerSwitch, KernelChoice, LargestComponent, Seed
from cowsim.cluster.fabrics import DEFAULT_FABRIC, FABRICS
from cowsim.cluster.settings import PRESETS, Options
from cowsim.cluster.tables import only_routing
from cowsim.errors import InputError
from cowsim.kernels import Kernel

Bytes = Annotated[
    str | None,
    typer.Option(
        "--bytes",
        metavar="N|bimodal",
        help="Payload of a message; 32 by default, a full packet on the other fabrics.",
    ),
]
Messages = Annotated[int | None, typer.Option(help="Deliveries to measure in a run, after the warm-up.")]
Pattern = Annotated[
    str | None,
    typer.Option(
        help="uniform (default), hotspot, bit-reversal, transpose, permutation, local, bursty, all-to-all, "
        "shift:K."
    ),
]
Precision = Annotated[
    str | None,
    typer.Option(metavar="N%", help="Run on until the latencies' intervals are this narrow, such as 2%."),
]
RoutingName = Annotated[
    str | None,
    typer.Option(help="UD, UD_ITB, UD_ITB_DET, ...; by default UD, AUTO on InfiniBand, ECMP on Ethernet."),
]
RouteTable = Annotated[Path | None, typer.Option(help="Take the routes from this CSV file.")]


def one_routing(routing: str | None, routes: Path | None, options: Options | None = None) -> str | Path:
    if routes and routing:
        raise InputError("give --routing or --routes, not both")
    chosen = only_routing(existing_table(routes) if routes else routing or None, options or {})
    return chosen if isinstance(chosen, str) else Path(chosen)


def existing_table(routes: Path) -> Path:
    if not routes.is_file():
        raise InputError(f"--routes: there is no file {routes}")
    return routes if routes.suffix else routes.absolute()  # a file DFS is not the routing DFS


def _option(name: str, kind: Any, default: object, panel: str, text: str, **more: Any) -> inspect.Parameter:
    flag = f"--{name.replace('_', '-')}"
    return _parameter(
        name, Annotated[kind, typer.Option(flag, help=text, rich_help_panel=panel, **more)], default
    )


def _parameter(name: str, annotation: Any, default: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def fabric_help(default: str) -> str:
    return f"{' or '.join(FABRICS)}; by default {default}."


def _fabric_option(default: str) -> inspect.Parameter:
    return _option("fabric", str | None, None, "Hardware", fabric_help(default))


_SHARED = (
    _parameter("seed", Seed, 0),
    _parameter("kernel", KernelChoice, Kernel.EMBEDDED),
    _parameter("hosts_per_switch", HostsPerSwitch, None),
    _parameter("largest_component", LargestComponent, False),
    _option("failed_links", list[str], [], "Routes", 'Switch pairs, or a switch and its port: "0-1 3:4".'),
    _option("failed_switches", list[str], [], "Routes", 'Switch numbers: "2 5".'),
    _option("root", str | None, None, "Routes", "The root switch, or a search for it.", metavar="N|best"),
    _option("balance", bool, False, "Routes", "Choose paths that unload the busiest links."),
    _option("allow_deadlock", bool, False, "Routes", "Run routes whose dependencies form a cycle."),
    _option("tables", Path | None, None, "Routes", "A subnet manager's tables, in place of --routing."),
    _option("path_sls", Path | None, None, "Routes", "With --tables: the service level of each path."),
    _option("sl2vl", Path | None, None, "Routes", "With --tables: the switches' SL-to-VL tables."),
    _fabric_option(DEFAULT_FABRIC),
    _option("preset", str | None, None, "Hardware", f"{' or '.join(PRESETS)}."),
    _option("cable_cycles", int | None, None, "Hardware", "Delay of every cable."),
    _option("routing_cycles", int | None, None, "Hardware", "Routing delay of a switch."),
    _option("itb_cycles", int | None, None, "Hardware", "In-transit delay Td + Tr."),
    _option("stop", int | None, None, "Hardware", "STOP mark of a slack buffer, in bytes."),
    _option("go", int | None, None, "Hardware", "GO mark of a slack buffer, in bytes."),
    _option("gbps", str | None, None, "Hardware", "Rate of a cable without its own: 100, or 4xHDR."),
    _option("pause", bool, False, "Hardware", "On Ethernet, stop senders instead of dropping frames."),
    _option("lanes", int | None, None, "InfiniBand", "Data lanes; by default, as many as the routes use."),
    _option("port_buffer", str | None, None, "Hardware", "Bytes of a switch's input, as 65536 or 64KiB."),
    _option("mtu", str | None, None, "Hardware", "Largest payload of a packet, in bytes."),
    _option("queueing", str | None, None, "InfiniBand", "Queues of an input lane.", metavar="voq|fifo"),
    _option("low_weights", str | None, None, "InfiniBand", 'Serve lanes by weight: "0:64,1:192".'),
    _option("high_weights", str | None, None, "InfiniBand", "Likewise, for lanes of high priority."),
    _option("high_limit", int | None, None, "InfiniBand", "4 KiB of high priority before a low packet."),
    _option("fail", list[str], [], "InfiniBand", "A link or switch fails: 0-1@50us.", metavar="LINK@TIME"),
    _option("reroute_after", str | None, None, "InfiniBand", "From a failure to new routes: 100us."),
    _option("set", list[str], [], "Hardware", "An ini line, as '**.poolSize=64KiB'.", metavar="KEY=VALUE"),
)


def with_shared_options(
    command: Callable[..., None], only: Collection[str] = (), default_fabric: str = DEFAULT_FABRIC
) -> Callable[..., None]:
    """Gives a command the shared options that it lacks, which it receives together as `options`."""
    declared = inspect.signature(command).parameters
    taken = [
        _fabric_option(default_fabric) if shared.name == "fabric" else shared
        for shared in _SHARED
        if (not only or shared.name in only) and shared.name not in declared
    ]

    @functools.wraps(command)
    def gathering(**arguments: Any) -> None:
        options = {shared.name: arguments.pop(shared.name) for shared in taken}
        command(**arguments, options=options)

    own = [value for name, value in declared.items() if name != "options"]
    gathering.__signature__ = inspect.Signature([*own, *taken])  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *taken)}
    return gathering
