"""The parsers that we wrote, each with the inputs from which fuzzing starts.

A Python reader takes a path, and may raise only InputError. The others are in tests/cpp/fuzz/Readers.cc.
"""

import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cowsim.errors import InputError
from support import REPLAY, ROOT
from topology import samples

TESTS = ROOT / "tests"
LARGEST_SEED = 4096


class Target(NamedTuple):
    read: Callable | None
    seeds: list[bytes]


def files(*patterns):
    """Cut at a line's end, as long inputs slow the search."""
    found = [path.read_bytes() for pattern in patterns for path in sorted(TESTS.glob(pattern))]
    assert found, patterns
    return [
        data if len(data) <= LARGEST_SEED else data[: data.rindex(b"\n", 0, LARGEST_SEED) + 1]
        for data in found
    ]


def texts(*some):
    return [text.encode() for text in some]


# Each reader imports its own modules, so that atheris instruments no more than it needs.
def topology(path, format=None):
    from cowsim.topology import load_topology

    return load_topology(path, 1, format=format)


def options(path):
    from cowsim.calibrate.formats import read_measurement
    from cowsim.topology import load_topology
    from cowsim.topology.rates import parse_rate

    text = path.read_bytes().decode(errors="replace")
    with suppress(ValueError):
        parse_rate(text)
    with suppress(InputError):
        read_measurement(TESTS / "calibrate/files/julia.csv", text)
    load_topology(TESTS / "topology/files/ports.csv", columns=text)


def benchmark(path):
    from cowsim.calibrate.formats import read_measurement

    read_measurement(path).size_numbers()


def ini(path):
    from cowsim.config import list_runs, resolve

    for run in list_runs(path)[:1]:
        resolve(run)


def results(path):
    from cowsim.results import load

    named = path.with_suffix(".vec" if b"\nvector " in path.read_bytes() else ".sca")
    named.write_bytes(path.read_bytes())
    load(named)


def opensm(path, reader):
    from cowsim.subnet import dumps

    list(getattr(dumps, reader)(path))


def forwarding(path):
    from cowsim.routing.forwarding import Forwarding

    Forwarding.read(path)


def workload(path):
    from cowsim.workloads.loading import load_workload

    load_workload(path, path.with_name("converted"))


def placement(path):
    from cowsim.workloads.placement import read_placement

    read_placement(path, 3, ["a", "b HCA-1"])


def _topologies(*patterns, also=()):
    return texts(*also) + files(*(f"topology/files/{pattern}" for pattern in patterns))


TOPOLOGIES = {
    "edgelist": _topologies("*.csv", "*.ndt", "nx-*", "five-*", "count-*"),
    "adjlist": _topologies("nx-adjlist.txt"),
    "ibnet": _topologies("*.ibnet", "*.net", also=[samples.IBNET]),
    "ibports": _topologies("ibnetdiscover-ports.txt"),
    "iblinkinfo": _topologies("iblinkinfo*"),
    "lst": _topologies("*.lst"),
    "slurm": _topologies("*.conf", "scontrol-*", also=[samples.SLURM]),
    "slurm-yaml": _topologies("*.yaml"),
    "ns3": _topologies("ns3-*"),
    "anynet": _topologies("*.anynet", also=[samples.ANYNET]),
    "dot": _topologies("*.dot", also=[samples.DOT]),
    "gml": _topologies("*.gml", also=[samples.GML]),
    "graphml": _topologies("*.graphml", also=[samples.GRAPHML]),
    "ned": _topologies("*.ned", also=[samples.NED]),
}
WIRING = texts(
    samples.WIRING + "link a c metres=2.5 cycles=3 nanoseconds=7 gbps=200 rate=4xHDR\n", "0 1\n1 2\n"
)
INI = """\
[General]
network = cowsim.networks.Cluster
*.topology = "ring:" + string(${n=2..4 step 2})
repeat = 2
constraint = $n < 5
sim-time-limit = 1ms
**.load = ${load=0.01, 0.02 ! n} * (1 > 0 ? 1 : 2)  # a comment
*.host[0..1].**.vector-recording = true
[Config Other]
extends = General
"""
RUN = "version 3\nrun A-0\nattr configname A\nitervar n 2\nconfig network Net\n\n"
RESULTS = texts(
    RUN
    + 'par Net.a n 2\nscalar Net.a "b c" 1.5\nattr unit s\nstatistic Net.a d\nfield count 2\nbin -inf 0\n',
    RUN + "vector 0 Net.a delay:vector ETV\nattr unit s\n0\t1\t0.5\t3\n0\t2\t0.75\t4\n",
)
MANIFEST = """\
cowsim-manifest 1
header run "A 0"
option cycle 6250
profile ""
profile Nic
par size int 3 "a.ini:2"
record size 3 unit B
statistic delay:max delay max unit s
module -1 Net 0 0
module 0 a 1 1
module 0 b 1 1
link 1 0 2 0 6250
"""
FORWARDING = [b"cowsim-forwarding 1 2 2 0 0 level\n" + struct.pack("<4i4h", 0, 0, 1, 0, 0, 1, 1, 0)]
GENERATORS = "random:8:1 regular:9:6:2 torus:3x4 mesh:2x2 ring:5 hypercube:3 fattree:4:3 full:4 clos:3:2:2 dragonfly:1:2:1 slimfly:4 hyperx:2x3"  # noqa: E501
CALLS = """\
cowsim-calls 1 2
rank 0
compute 9
send 1 0 0 32 1
wait 1
allreduce 16 0 0
rank 1
recv 0 0 0
allreduce 16 0 0
end
"""
# One rank, with two operations of which the second waits for the first.
GRAPH = b"cowsim-graph 1\n\n" + struct.pack("<5I", 1, 2, 1, 1, 1)
for column in ([2], [0, 1], [8, 8], *[[0, 0]] * 4, [1, 0], [2]):
    GRAPH += struct.pack("<IIq", len(column), 1, 0) + bytes(column)
SIMGRID = """\
0 init
0 irecv -333 1 4 0
0 test -333 0 1
0 compute 1e3
0 waitall 1
0 alltoallv 2 1 1 2 1 1 0 0
0 finalize
1 isend 0 1 4 0
1 wait 1 0 1
1 sendRecv 1 0 1 0 0 0
1 reduce 1 0 1 1
"""
LASH = "audit/opensm/ring5/lash"

TARGETS = {
    **{name: Target(partial(topology, format=name), seeds) for name, seeds in TOPOLOGIES.items()},
    "recognition": Target(topology, files("topology/files/*.*") + WIRING),
    "options": Target(options, texts("source,source_port,target,target_port", "1,3", "bytes,-,us", "4xHDR")),
    "benchmarks": Target(
        benchmark,
        files("calibrate/files/*")
        + texts(
            "# Benchmarking PingPong\n1 1000 2.00 0.50\n8 1000 2.00 4.00\n",
            "1 0.276301 0.00002761\n2 0.552602 0.00002761\n",
            "0: 27 bytes 900 times --> 7.45 Mbps in 27.65 usec\n",
        ),
    ),
    "ini": Target(ini, texts(INI)),
    "results": Target(results, RESULTS),
    "opensm-tables": Target(
        partial(opensm, reader="read_tables"), files(f"{LASH}/*[ft]s*", f"{LASH}/*.fdbs")
    ),
    "opensm-levels": Target(partial(opensm, reader="read_path_levels"), files(f"{LASH}/*paths*")),
    "opensm-lanes": Target(partial(opensm, reader="read_lane_maps"), files("audit/opensm/**/*sl2vl*")),
    "forwarding": Target(forwarding, FORWARDING),
    "goal": Target(workload, files("workloads/cases/goal/own_[cr]*.goal")),
    "simgrid": Target(workload, texts(SIMGRID)),
    "placement": Target(placement, texts("a slots=2\nb:1\n", "rank,host\n0,1\n2,a\nrank 1=b slot=0\n")),
    "cpp-calls": Target(None, texts(CALLS)),
    "cpp-graph": Target(None, [GRAPH]),
    "cpp-wiring": Target(None, WIRING),
    "cpp-generator": Target(None, texts(*GENERATORS.split())),
    "cpp-trace": Target(None, [(REPLAY / "by-hand/packets.csv").read_bytes()]),
    "cpp-flows": Target(None, texts("source,destination,rate,size,start,stop\n0,1,10Gbps,4KiB,1us,2ms\n")),
    "cpp-manifest": Target(None, texts(MANIFEST)),
    "cpp-forwarding": Target(None, FORWARDING),
    "cpp-routes": Target(None, texts("source,destination,route\n0,1,1 0\n1,0,1 0\n")),
    "cpp-parameters": Target(None, texts("0-1 1:0", "0:4,1:8", "1:2 0 I 1")),
}


def read_or_refuse(name, data, folder):
    """What the reader gives, or None if it refuses the data, which a command would do with status 2."""
    path = folder / "input"
    # Writing over a file would wait for the disk.
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    try:
        return TARGETS[name].read(path)
    except InputError:
        return None
