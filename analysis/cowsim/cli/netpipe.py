"""`cowsim netpipe`: NetPIPE's ping-pong on a simulated interconnect."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cowsim.campaign.contradictions import refuse_contradictions
from cowsim.cli import cluster_options as shared
from cowsim.cli.options import JsonOutput
from cowsim.cli.output import print_json, print_table
from cowsim.cluster.settings import Options, is_given, kernel_of, seed_of
from cowsim.cluster.tables import table_files
from cowsim.errors import InputError
from cowsim.ini.description import Quantity
from cowsim.ini.writing import ini_lines
from cowsim.netpipe import PROFILES, Profile, Row, find_profile, np_out_text, run_profile
from cowsim.netpipe.on_fabric import ONE_SWITCH, run_on
from cowsim.outputs import Content, refuse_overwriting, write_together


def _graph_files(folder: Path | None) -> dict[str, Path]:
    if folder is None:
        return {}
    from cowsim.netpipe.graphs import GRAPHS

    return {graph: folder / f"{graph}.png" for graph in GRAPHS}


def _save_graph(graph: str, title: str, curve: Sequence[Row], path: Path) -> None:
    from cowsim.netpipe.graphs import netpipe_figure
    from cowsim.report.style import styled

    with styled():
        netpipe_figure({title: curve}, [graph]).savefig(path, format="png")


def _on_own_cable(
    profile: Profile, largest: int | None, options: Options, others: Mapping[str, object]
) -> list[Row]:
    for name, value in {**others, **options}.items():
        if is_given(value) and name not in ("kernel", "seed", "set"):
            raise InputError(
                f"--{name.replace('_', '-')}: this needs a network; give --on TOPOLOGY or --fabric"
            )
    limit = None if largest is None else Quantity(largest, "B")
    seed, settings = seed_of(options), options.get("set", ())
    chosen = dict.fromkeys(ini_lines({"seed-set": seed or None}), "--seed")
    chosen |= dict.fromkeys(ini_lines({"**.largestSize": limit}), "--largest")
    overrides = [*settings, *ini_lines({"seed-set": seed, "**.largestSize": limit})]
    refuse_contradictions(profile.job(overrides), chosen, settings)
    return run_profile(profile, kernel_of(options), overrides)


@partial(shared.with_shared_options, default_fabric="the profile's")
def command(
    profile: Annotated[
        str,
        typer.Argument(
            metavar="PROFILE", help=f"A file from cowsim calibrate, or one of {', '.join(PROFILES)}."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write np.out, as NetPIPE 3.x does.")
    ] = None,
    graphs: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Draw throughput, signature and saturation into this folder."),
    ] = None,
    largest: Annotated[
        int | None, typer.Option(min=1, max=2**30, metavar="BYTES", help="End the schedule at this size.")
    ] = None,
    on: Annotated[
        str | None,
        typer.Option(
            metavar="TOPOLOGY", help="Put the profile's hosts on this network, instead of its own cable."
        ),
    ] = None,
    between: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="HOST HOST", help="The two hosts of that network; its first and last by default."
        ),
    ] = None,
    routing: shared.RoutingName = None,
    routes: shared.RouteTable = None,
    json: JsonOutput = False,
    *,
    options: Options,
) -> None:
    """Measure one-way time and throughput against block size, as NetPIPE does."""
    chosen = find_profile(profile)
    pictures = _graph_files(graphs)
    drawn = [("--graphs", path) for path in (graphs, *pictures.values())]
    read = [chosen.file, *(Path(name) for name in (on, routes) if name), *table_files(options)]
    refuse_overwriting(read, [("--out", out), *drawn])
    if on is None and options.get("fabric") is None:
        curve = _on_own_cable(
            chosen, largest, options, {"between": between, "routing": routing, "routes": routes}
        )
    else:
        given = shared.one_routing(routing, routes) if routing or routes else None
        curve = run_on(chosen, on or ONE_SWITCH, options, routing=given, between=between, largest=largest)
    files: dict[Path, Content] = {out: np_out_text(curve)} if out else {}
    files |= {path: partial(_save_graph, graph, chosen.title, curve) for graph, path in pictures.items()}
    write_together(files)
    if json:
        print_json([row.as_dict() for row in curve])
    else:
        rows = ((row.bytes, row.seconds * 1e6, row.mbps) for row in curve)
        print_table(["bytes", "one way (us)", "Mbit/s"], rows)
