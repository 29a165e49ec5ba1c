"""The host of a profile, taken off its own cable so that it can stand on any fabric and topology."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cowsim.building.built import build_network
from cowsim.building.component import Component
from cowsim.cluster.fabrics import FABRICS
from cowsim.cluster.settings import Options
from cowsim.errors import InputError
from cowsim.ini.description import Assignments, IniValue, RunDescription, first_of
from cowsim.ini.runs import list_runs
from cowsim.netpipe.profiles import Profile, find_profile
from cowsim.paths import NED

_HOST = "*.host[*]"
_OF_ITS_NETWORK = ("address", "datarate", "outputFile", "peer")
# A calibrated rate is of payload, and InfiniBand adds this to each packet.
_INFINIBAND_HEADER_BYTES = 26


@dataclass(frozen=True)
class HostModel:
    """What every host is like, with the fabric and link that it has unless the user chooses others."""

    assignments: Assignments = field(default_factory=dict)  # of `resources` and `transport`
    fabric: str = "infiniband"
    gbps: float | None = None
    mtu: int | None = None  # of its Ethernet frames
    netpipe: Assignments = field(default_factory=dict)  # the profile's sizes and rounds

    def options(self, given: Options) -> Options:
        """For `experiment`: the user's options, and the host's own where the user gave none."""
        fabric = (
            (given.get("fabric") or ("infiniband" if given.get("tables") else self.fabric)).strip().lower()
        )
        own = {"gbps": self.gbps, "mtu": self.mtu if fabric == "ethernet" else None}
        taken = FABRICS[fabric].own_options if fabric in FABRICS else ()
        defaults = {name: value for name, value in own.items() if name in taken and given.get(name) is None}
        return {**given, **defaults, "fabric": fabric}  # type: ignore[typeddict-item]

    def describe(self, run: RunDescription) -> RunDescription:
        """The run with such hosts. Its `workload` names their applications, which also end it."""
        return replace(
            run,
            host=first_of(run.host, {f"{_HOST}.typename": "ApplicationHost"}, self.assignments),
            measurement=first_of(run.measurement, {"*.monitor.typename": "DrainMonitor"}),
        )


def _below(module: Component, path: str) -> Iterator[tuple[str, Component]]:
    """A fabric's host has one card, so the first of a profile's stands for all."""
    yield path, module
    for child in module.body.children:
        if child.name != "nic" or not child.index:
            yield from _below(child, f"{path}.{child.full_name}")


def _first_host(profile: Profile) -> Component:
    if profile.extension:
        raise InputError(f"{profile.title} is a network of INET's, and has no host to put on a fabric")
    runs = list_runs(profile.file, profile.config)
    if runs[0].itervars:
        raise InputError(
            f"a profile is one host, but this sweeps ${next(iter(runs[0].itervars))}", profile.file
        )
    for module in build_network(runs[0], ()).network.body.children:
        if {"resources", "transport"} <= module.body.by_name.keys():
            return module
    raise InputError(f"the network of [{profile.config}] has no host with a transport", profile.file)


def _own_settings(path: str, module: Component) -> Iterator[tuple[str, IniValue]]:
    """What the profile sets. The rest stays with the NED types, and the link is the fabric's."""
    if module.name in ("transport", "scheduler"):
        yield f"{path}.typename", module.type_name()
    for name, slot in module.plan.slots.items():
        if name not in _OF_ITS_NETWORK and not slot.place.folder.is_relative_to(NED):
            yield f"{path}.{name}", module.parameter(name)


def host_model(profile: Profile | str | None) -> HostModel:
    """From a built-in profile or a file of `cowsim calibrate`. Without one, hosts cost nothing."""
    if profile is None:
        return HostModel()
    host = _first_host(find_profile(profile) if isinstance(profile, str) else profile)
    parts = [
        part
        for name in ("resources", "transport")
        for part in _below(host.submodule(name, None), f"{_HOST}.{name}")
    ]
    assignments = {key: value for path, module in parts for key, value in _own_settings(path, module)}
    kinds = {base.definition.name: module for _, module in parts for base in module.plan.type.chain}
    rates = [float(module.value("datarate")) / 1e9 for _, module in parts if "datarate" in module.plan.slots]
    if host.parent and "subnet" in host.parent.body.by_name:
        rates.append(float(host.parent.submodule("subnet", None).value("gbps")))
    gbps = next(filter(None, rates), None)
    apps = [
        app for app in host.body.by_name.get("app", [])[:1] if app.plan.type.definition.name == "NetPipeApp"
    ]
    netpipe = {key: value for app in apps for key, value in _own_settings(f"{_HOST}.app[*]", app)}
    model = HostModel(assignments, gbps=gbps, netpipe=netpipe)
    if "FrameProtocol" in kinds:
        return replace(model, fabric="ethernet", mtu=int(kinds["FrameProtocol"].value("mtu")))
    if "MyrinetTransport" in kinds and host.parent and "cycle" in host.parent.plan.slots:
        return replace(model, fabric="myrinet", gbps=8000 / host.parent.duration("cycle"))
    if "CalibratedNic" in kinds and gbps:
        headers = _INFINIBAND_HEADER_BYTES / int(kinds["CalibratedNic"].value("mtu"))
        return replace(model, gbps=gbps * (1 + headers))
    return model
