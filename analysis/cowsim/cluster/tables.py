"""`--tables`, `--path-sls` and `--sl2vl`: a subnet manager's own routes and lanes."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cowsim.cluster.fabrics import fabric_of
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.routing.names import Routing

# Reading tables needs numpy and scipy, which a command without --tables should not wait for.
if TYPE_CHECKING:
    from cowsim.subnet.channels import Channels
    from cowsim.subnet.importing import SubnetTables

_Chosen = TypeVar("_Chosen")


def table_files(options: Options) -> list[Path]:
    return [
        Path(name) for name in (options.get("tables"), options.get("path_sls"), options.get("sl2vl")) if name
    ]


def tables_as_routings(options: Options) -> list[Path]:
    """The file of --tables stands for its routes wherever a routing's name can."""
    if not (tables := options.get("tables")):
        return []
    file = Path(tables)
    if not file.is_file():
        raise InputError(f"--tables: there is no file {file}")
    return [file if file.suffix else file.absolute()]  # a file DFS is not the routing DFS


def only_routing(routing: _Chosen | None, options: Options) -> _Chosen | Routing:
    """That which is given, or the tables, or else the fabric's default."""
    tables = tables_as_routings(options)
    if tables and routing is not None:
        raise InputError("give --tables in place of --routing or --routes, not beside them")
    return routing if routing is not None else tables[0] if tables else fabric_of(options).default_routing


def given_tables(channels: "Channels", options: Options) -> "SubnetTables":
    from cowsim.subnet.importing import load_tables

    tables, path_sls, sl2vl = options.get("tables"), options.get("path_sls"), options.get("sl2vl")
    assert tables is not None
    return load_tables(
        channels, Path(tables), Path(path_sls) if path_sls else None, Path(sl2vl) if sl2vl else None
    )


def write_as_routing(channels: "Channels", options: Options, file: Path) -> Path:
    """Tables with a credit loop are what the cluster runs, so they only earn a warning."""
    from cowsim.routing.subnet import as_forwarding
    from cowsim.subnet.faults import refuse_dropping, require_complete
    from cowsim.subnet.loops import credit_loop

    tables = given_tables(channels, options)
    require_complete(tables)
    use = tables.tracing.lane_use()
    refuse_dropping(tables, use)
    if credit_loop(use.waits) and not options.get("allow_deadlock"):
        logging.getLogger("cowsim").warning(
            "%s has a credit loop%s, so the fabric can deadlock; cowsim audit shows it",
            tables.file,
            "" if options.get("path_sls") else " if all traffic is on SL 0 (see --path-sls)",
        )
    return as_forwarding(tables.tracing).write(file)
