"""Runs a few ini lines on a small network."""

from cowsim import api

CYCLE_NS = 6.25


def run_lines(folder, *lines, topology="ring:4"):
    ini = folder / "omnetpp.ini"
    head = ["[General]", "network = cowsim.networks.Cluster", f'*.topology = "{topology}"']
    ini.write_text("\n".join([*head, *lines, "**.param-recording = false", ""]))
    return api.run(ini, out=folder / "results", jobs=1)


def monitor_of(results):
    return results.wide("monitor").iloc[0]


def by_module(results, name):
    return results.scalars[results.scalars.name == name].set_index("module").value
