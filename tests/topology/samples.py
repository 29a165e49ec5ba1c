"""One network in every format: a triangle of switches, its first side doubled where the format can say so."""

TRIANGLE = [(0, 1), (0, 2), (1, 2)]
DOUBLED = [(0, 1), *TRIANGLE]

ANYNET = """\
// Routers 0 and 1 have a host each.
router 0 node 0 router 1 router 2  # links may be named from one end
router 1 node 1 router 0
/* or from both,
   and a router may span lines */
router 1 router 2
"""

IBNET = """\
# Topology file
vendid=0x2c9
switchguid=0xa(a)
Switch\t4 "S-0a"\t\t# "rack #1" enhanced port 0 lid 1 lmc 0
[1]\t"H-01"[1](1) \t\t# "left HCA-1" lid 4 4xQDR
[2]\t"S-0b"[2]\t\t# "rack #1" lid 2 4xQDR
[3]\t"S-0b"[3]\t\t# "rack #1" lid 2 4xQDR
[4]\t"S-0c"[1]\t\t# "spine" lid 3 4xQDR

Switch\t4 "S-0b"\t\t# "rack #1" base port 0 lid 2 lmc 0
[1]\t"H-02"[2](2)
[2]\t"S-0a"[2]
[3]\t"S-0a"[3]
[4]\t"S-0c"[2]

Switch\t4 "S-0c"\t\t# "spine"
[1]\t"S-0a"[4]
[2]\t"S-0b"[4]

Ca\t2 "H-01"\t\t# "left HCA-1"
[1](1) \t"S-0a"[1]\t\t# lid 4 lmc 0 "rack #1" lid 1 4xQDR

Hca\t2 "H-02"
[2]\t"S-0b"[1]\tw=4
"""

GML = """\
Creator "us"
graph [
  node [ id 0 label "twin" graphics [ x 1.5 y -2 ] ]
  node [ id 1 label "twin" ]
  node [ id 2 label "R&amp;D [2]" ]
  node [ id 3 type "host" ]
  node [ id 4 type "host" ]
  # parallel links, without "multigraph 1"
  edge [ source 0 target 1 ]
  edge [ source 0 target 1 ]
  edge [ source 0 target 2 ]
  edge [ source 1 target 2 ]
  edge [ source 3 target 0 ]
  edge [ source 1 target 4 ]
]
"""

GRAPHML = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="type" attr.type="string"><default>switch</default></key>
  <graph edgedefault="undirected">
    <node id="a"/>
    <node id="b"/>
    <node id="c"/>
    <node id="x"><data key="d0">host</data></node>
    <node id="y"><data key="d0">host</data></node>
    <edge source="a" target="b"/>
    <edge source="b" target="a"/>
    <edge source="a" target="c"/>
    <edge source="b" target="c"/>
    <edge source="x" target="a"/>
    <edge source="y" target="b"/>
  </graph>
</graphml>
"""

DOT = """\
/* a drawing */
digraph "our fabric" {
    rankdir = LR; node [shape=node; color="#fff"]
    a [label=<<table><tr><td port="1">a -&gt; b; #1</td></tr></table>>];
    a:1 -> b:1; b:1 -> a:1  // two arcs, one cable
    a:2:n -> b:2
    {rank=same; a b} -> "c"
    subgraph hosts { node [type=Host]; x }
    x -> a; "H-" + "2" -> b
}
"""

SLURM = """\
# topology.conf, with a=b in a comment
SwitchName=a Switches=b,c Nodes=n[08]
switchname=b Switches=a,\\
c Nodes=n09 LinkSpeed=100
SwitchName=c
"""

NED = """\
simple Router { gates: inout port[]; }
simple Machine { gates: input in; output out; }
simple Edge { gates: inout port[]; input in; output out; }
simple Logger {}
network Triangle
{
    submodules:
        logger: Logger;
        edgeSwitch[2]: Edge;
        top: Router;
        pc[2]: Machine;
    connections:
        for i=0..1 {
            edgeSwitch[0].port++ <--> edgeSwitch[1].port++;
            edgeSwitch[i].port++ <--> top.port++;
            pc[i].out --> edgeSwitch[i].in;
            pc[i].in <-- edgeSwitch[i].out;
        }
}
"""

WIRING = """\
cowsim-wiring 1
switch a
switch b ports=8 name="rack #2"
switch c
host x
host y
link a b  # twice
link a b:7
link a c
link b c
link x a
link b y
"""

# For each, the links between switches. Host 0 is on switch 0 and host 1 on switch 1.
WITH_HOSTS = {
    "anynet": (ANYNET, TRIANGLE),
    "ibnet": (IBNET, DOUBLED),
    "gml": (GML, DOUBLED),
    "graphml": (GRAPHML, DOUBLED),
    "dot": (DOT, DOUBLED),
    "slurm": (SLURM, TRIANGLE),
    "ned": (NED, DOUBLED),
    "wiring": (WIRING, DOUBLED),
}


def pairs(network):
    return sorted((min(link.a, link.b), max(link.a, link.b)) for link in network.links)
