"""The hosts of a job, from a Slurm host list."""

from collections import defaultdict

import numpy as np

from cowsim.errors import InputError
from cowsim.subnet.channels import Channels, Numbers
from cowsim.topology.draft import Draft
from cowsim.topology.formats.slurm import expand_hostlist

_NAMED = 5


def job_members(channels: Channels, hostlist: str) -> Numbers:
    """The host links of these machines. An adapter's description starts with its machine's name."""
    by_name = defaultdict(list)
    for number, link in enumerate(channels.topology.host_links):
        name = channels.host_names[link.a].lower()
        machine = "".join(name.split()[:1])
        for spelling in {name, machine, machine.partition(".")[0]}:
            by_name[spelling].append(number)
    names = [name.strip() for name in expand_hostlist(hostlist, Draft("--hosts"), None)]
    if unknown := [name for name in names if name.lower() not in by_name]:
        listing = ", ".join(unknown[:_NAMED]) + ", ..." * (len(unknown) > _NAMED)
        raise InputError(
            f"--hosts: {channels.topology.source} has no host {listing}; "
            f"its hosts have names such as {channels.host_names[0]!r}"
        )
    members = np.array(list(dict.fromkeys(number for name in names for number in by_name[name.lower()])))
    if len(members) < 2:
        raise InputError("--hosts: a job needs two hosts or more to use the fabric")
    return members
