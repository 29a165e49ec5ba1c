"""A network with its options, and the folder in which its ini files are written and run."""

import logging
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from cowsim.campaign import Campaign, holding, run_campaign, write_jobs
from cowsim.campaign.contradictions import refuse_contradictions
from cowsim.cluster import settings
from cowsim.cluster.fabrics import fabric_of
from cowsim.cluster.settings import OPTION_OF_PARAMETER, Options
from cowsim.cluster.tables import tables_as_routings, write_as_routing
from cowsim.errors import InputError
from cowsim.heartbeat import doing
from cowsim.ini.description import (
    RunDescription,
    assignments_in,
)
from cowsim.ini.options import last_name
from cowsim.ini.writing import ini_lines
from cowsim.resultfile import ResultFile, RunRecords
from cowsim.routing import Algorithm, RouteAnalysis, write_route_table
from cowsim.routing.names import Routing
from cowsim.routing.survey import TopologySource, survey_routes
from cowsim.topology import load_topology

_log = logging.getLogger("cowsim")

# The monitor measures the whole network, and one host's parameters stand for all.
_RECORDING = {
    "*.host[0].**.param-recording": True,
    "*.host[*].**.param-recording": False,
    "*.switch[*].**.param-recording": False,
    "*.host[*].**.statistic-recording": False,
    "*.switch[*].**.statistic-recording": False,
    "*.host[*].nic.messages*.scalar-recording": False,
    "*.host[*].nic.received*.scalar-recording": False,
}
_SUBNET_ROUTES = "tables.forwarding"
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
        fabric = fabric_of(options)
        hosts = options.get("hosts_per_switch")
        hosts = None if hosts is None else settings.whole_number("--hosts-per-switch", hosts, least=1)
        with doing(lambda: "reading the topology"):
            self.network = load_topology(topology, hosts, options.get("largest_component", False))
        self.fabric = fabric(options, self.network)
        self._warn_of_other_numbers()
        self._base = RunDescription(
            overrides=self.user_lines,
            seed=self.seed,
            fabric=self.fabric.hardware(),
            network=self.fabric.network,
            topology=self.network.cluster_spec(self.folder),
            recording=_RECORDING,
        )
        self._option_of = {**OPTION_OF_PARAMETER, **self.fabric.option_of_parameter}
        self._uncontradicted: set[str] = set()
        self._tables = 0
        self._warnings: list[list[str]] = []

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

    def _refuse_contradictions(self, run: RunDescription) -> None:
        """Every run has a routing and a seed set, so --set may change the default ones."""
        defaults = {"routing": self.fabric.default_routing, "seed-set": 0}
        options = {
            line: self._option_of[name]
            for key, value in (run.assignments() if self.user_lines else {}).items()
            if (name := last_name(key)) in self._option_of and value != defaults.get(name)
            for line in ini_lines({key: value})
            if line not in self._uncontradicted
        }
        if options:
            with tempfile.TemporaryDirectory(prefix="cowsim-", dir=self.folder) as folder:
                (job,) = write_jobs(Path(folder, "options.ini"), {"General": run})
                refuse_contradictions(job, options, self.user_lines)
            self._uncontradicted.update(options)

    @cached_property
    def _subnet_routes(self) -> Path:
        from cowsim.subnet.channels import Channels  # needs numpy, which most commands do not load

        return write_as_routing(Channels(self.network), self.options, self.folder / _SUBNET_ROUTES)

    def table_of(self, routing: Routing | Algorithm) -> Routing:
        """A Python function becomes a file of routes. It sees only the cables that work."""
        if not callable(routing):
            return self._subnet_routes if routing in tables_as_routings(self.options) else routing
        self._tables += 1
        network = self.survey("UD", None, self.seed).working_part(self.network)
        return write_route_table(network, routing, self.folder / f"routes-{self._tables}.csv")

    def describe(self, routing: Routing | Algorithm) -> RunDescription:
        """A run on this network with this routing. `dataclasses.replace` adds the other layers."""
        table = self.table_of(routing)
        as_they_are = {"**.mapper.allowDeadlock": True} if table == self.folder / _SUBNET_ROUTES else {}
        return replace(self._base, routing={**self.fabric.routing(table), **as_they_are})

    def routing_lines(self, routing: Routing | Algorithm) -> list[str]:
        return ini_lines(self.describe(routing).routing)

    def survey(
        self, routing: Routing | Algorithm, size: int | str | None, seed: int, out: Path | None = None
    ) -> RouteAnalysis:
        """The routes that a run with this seed set would use."""
        run = replace(self.describe(routing), workload=settings.traffic_assignments(size, None), seed=seed)
        with self.naming_options():
            self._refuse_contradictions(run)
            found = survey_routes(self.fabric.surveyed(run), self.kernel, out)
        self._warnings.append(list(map(self._renamed, found.warnings)))
        return found

    def run(
        self,
        name: str,
        configs: Mapping[str, RunDescription | Sequence[str]],
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> Campaign:
        """Writes `name`.ini with these configurations, and runs them in order. A failed run is raised.

        A configuration is a description, or else ini lines for this network.
        """
        described = {
            title: run if isinstance(run, RunDescription) else replace(self._base, extra=assignments_in(run))
            for title, run in configs.items()
        }
        with self.naming_options():
            for run in described.values():
                self._refuse_contradictions(run)
            jobs = write_jobs(self.folder / f"{name}.ini", described)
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
            rf"({re.escape(str(self.folder))}/[\w/-]+\.ini:\d+|command line|\S+\.ned:\d+): ", message
        )
        if not place:
            return message
        cause = message[place.end() :]
        parameter = match[1] if (match := _PARAMETER.match(cause)) else ""
        if parameter and self.given(parameter):
            return f"--set: {cause}"
        if option := self._option_of.get(parameter):
            return f"{option}: {cause}"
        return f"--set: {cause}" if place[1] == "command line" and self.user_lines else cause

    @contextmanager
    def naming_options(self) -> Iterator[None]:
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
        with holding(folder) if folder else nullcontext():
            yield bench
        bench.log_warnings()
