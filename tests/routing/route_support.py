"""Follows exported routes with networkx, sharing nothing with the mapper, and runs short simulations."""

import csv
import random
from dataclasses import dataclass, field
from itertools import pairwise

import networkx as nx

from cowsim.campaign import Job, run_campaign
from cowsim.config import ned_string
from cowsim.kernels import Kernel
from cowsim.routing import analyse_routes, routing_overrides
from cowsim.topology import load_topology


@dataclass
class Walk:
    source: int
    destination: int
    switches: list
    legs: list  # the (switch, port) links between one ITB and the next; (switch, port, lane) above lane 0
    itbs: list  # (switch, host)
    lanes: list = field(default_factory=list)  # of each step
    end: tuple = ()  # the last (switch, port)


def read_walks(topology, path):
    far = {}
    for link in topology.links:
        far[link.a, link.a_port], far[link.b, link.b_port] = ("switch", link.b), ("switch", link.a)
    far |= {(link.b, link.b_port): ("host", link.a) for link in topology.host_links}
    first_switch = {(link.a, link.a_port): link.b for link in topology.host_links}
    walks = []
    for row in csv.DictReader(path.read_text().splitlines()):
        source, words = int(row["source"]), row["route"].split()
        at = first_switch[source, int(words.pop(0)[1:]) if words[0][0] == "@" else 0]
        walk, host = Walk(source, int(row["destination"]), [at], [[]], []), None
        for word in words:
            assert (word == "I") == (host is not None), row
            if word == "I":
                walk.itbs.append((at, host))
                walk.legs.append([])
                host = None
                continue
            port, *lane = map(int, word.split(":"))
            walk.lanes += lane or [0]
            walk.end = at, port
            kind, node = far[at, port]
            if kind == "host":
                host = node
            else:
                walk.legs[-1].append((at, port, *lane))
                walk.switches.append(at := node)
        assert host == walk.destination, row
        walks.append(walk)
    return walks


def survey(folder, network, routing, size=32, seed=0, lines=(), **options):
    """The analysis, and the walks of the exported routes."""
    topology, out = load_topology(network), folder / "routes.csv"
    overrides = [*lines, *(routing_overrides(routing, **options) if options else ())]
    analysis = analyse_routes(topology, routing, size, overrides=overrides, seed=seed, out=out)
    return analysis, read_walks(topology, out)


def is_deadlock_free(walks):
    turns = {turn for walk in walks for leg in walk.legs for turn in pairwise(leg)}
    return nx.is_directed_acyclic_graph(nx.DiGraph(turns))


def with_hosts(graph, hosts):
    """`hosts` is a count for every switch, or a list of counts."""
    graph = nx.MultiGraph(graph)
    counts = hosts if isinstance(hosts, list) else [hosts] * len(graph)
    nx.set_node_attributes(graph, dict(zip(sorted(graph), counts, strict=True)), "hosts")
    return graph


def awkward_network(seed):
    """Connected, with parallel cables, switches without hosts and hosts with two ports."""
    draw = random.Random(seed)
    count = draw.randint(3, 14)
    graph = nx.MultiGraph((switch, draw.randrange(switch)) for switch in range(1, count))
    graph.add_edges_from(draw.sample(range(count), 2) for _ in range(draw.randint(1, 2 * count)))
    for host in range(draw.randint(2, 2 * count)):
        graph.add_node(f"h{host}", type="host")
        graph.add_edges_from((f"h{host}", draw.randrange(count)) for _ in range(draw.choice([1, 1, 1, 2])))
    return load_topology(graph)


def sweep(routings):
    return f"**.routing = ${{routing={', '.join(map(ned_string, routings))}}}"


def run(folder, network, *lines, kernel=Kernel.EMBEDDED):
    """Simulates a Cluster; the lines may sweep."""
    spec = ned_string(load_topology(network).cluster_spec(folder))
    ini = folder / "omnetpp.ini"
    header = ["[General]", "network = cowsim.networks.Cluster", "seed-set = 0", f"*.topology = {spec}"]
    ini.write_text("\n".join([*header, *lines, "**.param-recording = false", ""]))
    campaign = run_campaign([Job(ini)], folder / kernel, kernel, workers=1, progress=False)
    campaign.check()
    return campaign.load()
