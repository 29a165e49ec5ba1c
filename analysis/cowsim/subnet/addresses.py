"""The GUIDs and LIDs by which a subnet manager knows a topology's switches and host ports."""

from dataclasses import dataclass

from cowsim.errors import InputError
from cowsim.subnet.channels import Channels
from cowsim.topology.subnet import Address

_FIRST_EMULATED_SWITCH, _FIRST_EMULATED_HOST = 0x200000, 0x100000


@dataclass(frozen=True)
class Addresses:
    """`nodes` and `ports` have an item for each host link. What is not known is 0."""

    switches: list[Address]
    nodes: list[int]
    ports: list[Address]
    emulated: bool
    """The topology has no GUIDs, so these are the ones that ibsim would give it."""


def addresses_of(channels: Channels) -> Addresses:
    topology = channels.topology
    subnet = topology.subnet
    if subnet is None or not any(switch.guid for switch in subnet.switches):
        return _emulated(channels)
    switches = [(*switch.ports, Address(0))[0]._replace(guid=switch.guid) for switch in subnet.switches]
    ports = [subnet.hosts[link.a].ports[link.a_port or 0] for link in topology.host_links]
    for host_link, port in enumerate(ports):
        if port.lmc:
            raise InputError(
                f"{channels.host_port(host_link)} has {2**port.lmc} LIDs (LMC {port.lmc}), and tables are "
                "read and written only for one LID a port (LMC 0)",
                topology.source,
            )
    return Addresses(switches, [subnet.hosts[link.a].guid for link in topology.host_links], ports, False)


def _emulated(channels: Channels) -> Addresses:
    topology = channels.topology
    guids = [_FIRST_EMULATED_HOST]
    for host in topology.hosts:
        guids.append(guids[-1] + 1 + (host.ports or 1))
    nodes = [guids[link.a] for link in topology.host_links]
    numbers = [1 + (link.a_port or 0) for link in topology.host_links]
    return Addresses(
        [Address(0, _FIRST_EMULATED_SWITCH + switch) for switch in range(len(topology.switches))],
        nodes,
        [Address(number, node + number) for node, number in zip(nodes, numbers, strict=True)],
        True,
    )
