"""A network with its options, and the folder in which its ini files are written and run."""

import logging
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from cowsim.building.queries import ned_defaults
from cowsim.campaign import Campaign, Job, run_campaign
from cowsim.cluster import settings
from cowsim.cluster.settings import OPTION_OF_PARAMETER, Options
from cowsim.errors import InputError
from cowsim.files import write_text
from cowsim.ned.quoting import ned_string
from cowsim.resultfile import ResultFile, RunRecords
from cowsim.routing import Algorithm, RouteAnalysis, analyse_routes, write_route_table
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource
from cowsim.topology import load_topology

_log = logging.getLogger("cowsim")

# The monitor measures the whole network, and one host's parameters stand for all.
_RECORDING = (
    "*.host[0].**.param-recording = true",
    "*.host[*].**.param-recording = false",
    "*.switch[*].**.param-recording = false",
    "*.host[*].**.statistic-recording = false",
    "*.switch[*].**.statistic-recording = false",
)
_PARAMETER = re.compile(r"\w+\.\S+\.(\w+):? ")


def read_run(file: Path) -> RunRecords:
    return ResultFile(file).runs[0]


class Experiment:
    def __init__(self, topology: TopologySource, options: Options, folder: Path) -> None:
        settings.check_names(options)
        self.options = options
        self.folder = folder.resolve()
        self.kernel = settings.kernel_of(options)
        self.seed = settings.seed_of(options)
        self.user_lines = settings.user_lines(options.get("set", ()))
        if any("${" in line for line in self.user_lines):
            raise InputError("--set: a sweep needs an ini file and cowsim run")
        self.reserve("network", "topology", "hostsPerSwitch", "repeat")
        preset = settings.preset_of(options)
        hosts = options.get("hosts_per_switch")
        hosts = None if hosts is None else settings.whole_number("--hosts-per-switch", hosts, least=1)
        self.network = load_topology(topology, hosts, options.get("largest_component", False))
        ports = max((switch.ports or 0 for switch in self.network.switches), default=0)
        if preset.ports and ports > preset.ports:
            _log.warning(
                "--preset: this hardware has %d ports, and a switch here has %d", preset.ports, ports
            )
        self._warn_of_other_numbers()
        self._network_lines = [
            f"network = {preset.network}",
            f"*.topology = {ned_string(self.network.cluster_spec(self.folder))}",
        ]
        self._tables = 0
        self._warnings: list[list[str]] = []
        self._cycle_ps = self._ask_cycle_ps(preset) if settings.counts_cycles(options) or preset.ports else 0
        self._timing_lines = settings.timing_lines(options, self._cycle_ps)

    def _warn_of_other_numbers(self) -> None:
        """A file that counts from 1, or has gaps, has other numbers than the options."""
        switches = self.network.switches
        for option, number in settings.named_switches(self.options):
            own = re.fullmatch(r"\D*(\d{1,9})", switches[number].name) if number < len(switches) else None
            if own and int(own[1]) != number:
                _log.warning(
                    "%s: switches count from 0 here, so %d is the one named %s", option, number, own[0]
                )

    def given(self, ending: str) -> list[tuple[str, str]]:
        """The keys of --set that end in these names, with their values."""
        lines = (line.partition(" = ") for line in self.user_lines)
        return [(key, value) for key, _, value in lines if re.search(rf"(^|[.*]){re.escape(ending)}$", key)]

    def reserve(self, *endings: str) -> None:
        """Refuses the lines of --set that would undo what the command says it does."""
        for ending in endings:
            for key, _ in self.given(ending):
                raise InputError(f"--set: this command sets {key} itself; use its options, or cowsim run")

    def _ask_cycle_ps(self, preset: settings.Preset) -> int:
        for line in self.user_lines:
            if re.match(r"\S*\.cycle ", line):
                raise InputError("--set: to change the cycle, give times with --set too, and no preset")
        return round(float(ned_defaults(preset.network)["cycle"]) * 1e12)

    def table_of(self, routing: Routing | Algorithm) -> Routing:
        """A Python function becomes a file of routes. It sees only the cables that work."""
        if not callable(routing):
            return routing
        self._tables += 1
        network = self.survey("UD", None, self.seed).working_part(self.network)
        return write_route_table(network, routing, self.folder / f"routes-{self._tables}.csv")

    def routing_lines(self, routing: Routing | Algorithm) -> list[str]:
        return settings.routing_lines(self.table_of(routing), self.options)

    def survey(
        self, routing: Routing | Algorithm, size: int | str | None, seed: int, out: Path | None = None
    ) -> RouteAnalysis:
        """The routes that a run with this seed set would use."""
        table = self.table_of(routing)
        cycle = [f"*.cycle = {self._cycle_ps}ps"] if self._cycle_ps else []
        lines = [*cycle, *self._timing_lines, *self.routing_lines(table)]
        lines += settings.traffic_lines(size, None)
        with self._naming_options():
            found = analyse_routes(
                self.network,
                table,
                overrides=self.user_lines,
                settings=lines,
                seed=seed,
                kernel=self.kernel,
                out=out,
            )
        self._warnings.append(list(map(self._renamed, found.warnings)))
        return found

    def run(
        self,
        name: str,
        configs: Mapping[str, Sequence[str]],
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> Campaign:
        """Writes `name`.ini with these configurations, and runs them in order. A failed run is raised."""
        lines = [
            *(f"# run with --set {line}" for line in self.user_lines),
            "[General]",
            *self._network_lines,
            *self._timing_lines,
            f"seed-set = {self.seed}",
            *_RECORDING,
        ]
        for title, entries in configs.items():
            lines += ["", f"[Config {title}]", *entries]
        ini = self.folder / f"{name}.ini"
        write_text(ini, "\n".join([*lines, ""]))
        with self._naming_options():
            jobs = [Job(ini, title, overrides=self.user_lines) for title in configs]
            campaign = run_campaign(jobs, self.folder / "results", self.kernel, workers, scheduler, progress)
            if campaign.failures:
                raise campaign.failures[0].error
        self._warnings.append(list(map(self._renamed, campaign.warnings)))
        return campaign

    def log_warnings(self) -> None:
        """A setting is not called unused if one of the ini files has used it."""
        for warning in dict.fromkeys(chain.from_iterable(self._warnings)):
            if not warning.startswith("--set") or all(warning in others for others in self._warnings):
                _log.warning("%s", warning)

    def _renamed(self, message: str) -> str:
        """Puts the option that the user gave in place of a line of our own files."""
        place = re.match(
            rf"({re.escape(str(self.folder))}/\w+\.ini:\d+|command line|\S+\.ned:\d+): ", message
        )
        if not place:
            return message
        cause = message[place.end() :]
        parameter = match[1] if (match := _PARAMETER.match(cause)) else ""
        if parameter and self.given(parameter):
            return f"--set: {cause}"
        if parameter in OPTION_OF_PARAMETER:
            return f"{OPTION_OF_PARAMETER[parameter]}: {cause}"
        return f"--set: {cause}" if place[1] == "command line" and self.user_lines else cause

    @contextmanager
    def _naming_options(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            message = self._renamed(str(error))
            raise error if message == str(error) else InputError(message) from None


@contextmanager
def experiment(
    topology: TopologySource, options: Options, folder: Path | None = None
) -> Iterator[Experiment]:
    """Without a folder, nothing is kept."""
    with tempfile.TemporaryDirectory(prefix="cowsim-") as temporary:
        bench = Experiment(topology, options, folder or Path(temporary))
        yield bench
        bench.log_warnings()
