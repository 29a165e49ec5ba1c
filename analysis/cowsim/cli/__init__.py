"""The `cowsim` command. Each subcommand is the module of this package that defines `command`."""

import atexit
import gc
import importlib
import sys
from typing import TYPE_CHECKING

from cowsim.errors import CowsimError, system_error
from cowsim.heartbeat import heartbeat

if TYPE_CHECKING:
    import typer

COMMANDS = (
    "reproduce",
    "run",
    "simulate",
    "compare",
    "replay",
    "app",
    "topology",
    "routes",
    "audit",
    "netpipe",
    "pgping",
    "refit",
    "calibrate",
    "fnn",
)


def build_app(names: tuple[str, ...] = COMMANDS) -> "typer.Typer":
    # Imported here, after `main` has quietened the garbage collector.
    import typer

    from cowsim.cli.repeats import WarningOfRepeats
    from cowsim.cli.topology_choices import with_topology_choices

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def overview() -> None:
        """Simulate cluster interconnects. Loads and throughputs are payload flits/ns/host."""

    for name in names:
        command = importlib.import_module(f"cowsim.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=WarningOfRepeats)(with_topology_choices(command))
    return app


def main() -> None:
    # Looking for garbage among fresh imports, and once more at the exit, is a tenth of a short command.
    gc.set_threshold(250_000, 5, 5)
    atexit.register(gc.freeze)
    # Importing only the command asked for keeps pandas and matplotlib out of the short ones.
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        with heartbeat():
            build_app(asked or COMMANDS)()
    except CowsimError as error:
        print(f"cowsim: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        told = system_error(error)
        print(f"cowsim: {told}", file=sys.stderr)
        sys.exit(told.exit_status)
    except KeyboardInterrupt:  # during the imports; later, typer ends alike
        sys.exit(130)
