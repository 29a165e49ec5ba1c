"""A network with its options, and the folder in which its ini files are written and run."""

import logging
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from cowsim import config
from cowsim.campaign import Campaign, Job, run_campaign
from cowsim.cluster import settings
from cowsim.cluster.settings import OPTION_OF_PARAMETER, Options
from cowsim.errors import CowsimError, InputError
from cowsim.files import write_text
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
_PARAMETER = re.compile(r"^(?:\S+\.ned:\d+: )?\w+\.\S+\.(\w+)(?= )")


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
        preset = settings.preset_of(options)
        hosts = options.get("hosts_per_switch")
        hosts = None if hosts is None else settings.whole_number("--hosts-per-switch", hosts, least=1)
        self.network = load_topology(topology, hosts, options.get("largest_component", False))
        ports = max((switch.ports or 0 for switch in self.network.switches), default=0)
        if preset.ports and ports > preset.ports:
            _log.warning("--preset: this hardware has %d ports, and a switch here has %d", preset.ports, ports)
        self._network_lines = [
            f"network = {preset.network}",
            f"*.topology = {config.ned_string(self.network.cluster_spec(self.folder))}",
        ]
        self._tables = 0
        self.cycle_ps = self._cycle_ps(preset) if settings.counts_cycles(options) or preset.ports else 0
        self.timing_lines = settings.timing_lines(options, self.cycle_ps)

    def _cycle_ps(self, preset: settings.Preset) -> int:
        """Asks NED, on the smallest of networks."""
        cycle_lines = [line for line in self.user_lines if re.match(r"\S*cycle ", line)]
        general = [*cycle_lines, f"network = {preset.network}", '*.topology = "mesh:1x2"']
        ini = self.folder / "cycle.ini"
        with self._naming_options(ini, self._write(ini, {"General": general})):
            text = config.resolve(config.list_runs(ini)[0]).text
        ini.unlink()
        return int(re.findall(r"^option cycle (\d+)$", text, re.MULTILINE)[0])

    def table_of(self, routing: Routing | Algorithm) -> Routing:
        """A Python function becomes a file of routes."""
        if not callable(routing):
            return routing
        self._tables += 1
        return write_route_table(self.network, routing, self.folder / f"routes-{self._tables}.csv")

    def routing_lines(self, routing: Routing | Algorithm) -> list[str]:
        return settings.routing_lines(self.table_of(routing), self.options)

    def survey(
        self, routing: Routing | Algorithm, size: int | str | None, seed: int, out: Path | None = None
    ) -> RouteAnalysis:
        """The routes that a run with this seed set would use."""
        table = self.table_of(routing)
        cycle = [f"*.cycle = {self.cycle_ps}ps"] if self.cycle_ps else []
        lines = [*self.user_lines, *cycle, *self.timing_lines, *self.routing_lines(table)]
        sizes = () if size is None else (size,)
        return analyse_routes(self.network, table, *sizes, overrides=lines, seed=seed, kernel=self.kernel, out=out)

    def run(
        self,
        name: str,
        configs: Mapping[str, Sequence[str]],
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> Campaign:
        """Writes `name`.ini with these configurations, and runs them in order. A failed run is raised."""
        general = [*self._network_lines, *self.timing_lines, f"seed-set = {self.seed}", *_RECORDING]
        sections = {f"Config {title}": [*self.user_lines, *lines] for title, lines in configs.items()}
        ini = self.folder / f"{name}.ini"
        lines = self._write(ini, {"General": general, **sections})
        with self._naming_options(ini, lines):
            jobs = [Job(ini, title) for title in configs]
            campaign = run_campaign(jobs, self.folder / "results", self.kernel, workers, scheduler, progress)
            if campaign.failures:
                raise campaign.failures[0].error
        for warning in dict.fromkeys(self._renamed(text, ini, lines) for text in campaign.warnings):
            _log.warning("%s", warning)
        return campaign

    def _write(self, ini: Path, sections: Mapping[str, Sequence[str]]) -> list[str]:
        if any("${" in line.replace("\\${", "") for line in self.user_lines):
            raise InputError("--set: a sweep needs an ini file and cowsim run")
        lines = []
        for heading, entries in sections.items():
            first_of_key = {entry.partition(" = ")[0]: entry for entry in reversed(entries)}
            lines += [f"[{heading}]", *dict.fromkeys(e for e in entries if e in first_of_key.values()), ""]
        write_text(ini, "\n".join(lines))
        return lines

    def _renamed(self, message: str, ini: Path, lines: Sequence[str]) -> str:
        """Puts the option that the user gave in place of a line of our own ini file."""

        def option(place: re.Match[str]) -> str:
            line = lines[int(place[1]) - 1]
            key = line.partition(" = ")[0]
            if line in self.user_lines:
                return f"--set {key}"
            return OPTION_OF_PARAMETER.get(key.rpartition(".")[2], key)

        parameter = _PARAMETER.match(message)
        if parameter and parameter[1] in OPTION_OF_PARAMETER:
            message = f"{OPTION_OF_PARAMETER[parameter[1]]}: {re.sub(r'^[^ ]+: ', '', message)}"
        return re.sub(rf"{re.escape(str(ini))}:(\d+)", option, message)

    @contextmanager
    def _naming_options(self, ini: Path, lines: Sequence[str]) -> Iterator[None]:
        try:
            yield
        except CowsimError as error:
            message = self._renamed(str(error), ini, lines)
            if message == str(error):
                raise
            raise type(error)(message) from None


@contextmanager
def experiment(topology: TopologySource, options: Options, folder: Path | None = None) -> Iterator[Experiment]:
    """Without a folder, nothing is kept."""
    with tempfile.TemporaryDirectory(prefix="cowsim-") as temporary:
        yield Experiment(topology, options, folder or Path(temporary))
