"""Small projects of a user's, written to a folder and resolved."""

import pytest

from config.differential import write_files
from cowsim import config
from cowsim.errors import InputError
from cowsim.resultfile import split

CLUSTER = '[General]\nnetwork = cowsim.networks.Cluster\n*.topology = "ring:3"\n'


def resolve(folder, ini, ned=None, name="General", overrides=(), run=0, **files):
    """With `ned`, the network is its N. Other files are given by name."""
    own = {"omnetpp.ini": ini} if ned is None else {"omnetpp.ini": f"network = N\n{ini}", "n.ned": ned}
    path = write_files(folder, own | files)
    return config.resolve(config.list_runs(path, name, overrides=overrides)[run])


def refusal(folder, *arguments, **options):
    """The message, with the folder left out."""
    with pytest.raises(InputError) as caught:
        resolve(folder, *arguments, **options)
    return str(caught.value).replace(f"{folder}/", "")


def records(manifest, kind):
    return [line[1:] for line in map(split, manifest.text.splitlines()) if line[0] == kind]


def modules(manifest):
    """For each module's path, the records of its profile."""
    profiles, found = [], {}
    for line in map(split, manifest.text.splitlines()):
        if line[0] == "profile":
            profiles.append([])
        elif line[0] in ("par", "record", "statistic", "scalars"):
            profiles[-1].append(line)
    paths = []
    for parent, name, profile, _ in records(manifest, "module"):
        paths.append(name if parent == "-1" else f"{paths[int(parent)]}.{name}")
        found[paths[-1]] = profiles[int(profile)]
    return found


def value(manifest, path):
    module, _, name = path.rpartition(".")
    return next(line[3] for line in modules(manifest)[module] if line[:2] == ["par", name])
