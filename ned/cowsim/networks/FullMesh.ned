package cowsim.networks;

import cowsim.hosts.DirectCable;
import cowsim.hosts.DirectHost;

//
// Each host has a NIC and a cable to every other, and there is no switch.
//
network FullMesh
{
    parameters:
        int nodes = default(8); // one more than the NICs of each
    submodules:
        node[nodes]: DirectHost {
            parameters:
                @display("p=60,60,ring,180,180");
                address = index;
            gates:
                port[parent.nodes - 1];
        }
    connections:
        for a=0..nodes-2, for b=a+1..nodes-1 {
            node[a].port[b - 1] <--> DirectCable <--> node[b].port[a];
        }
}
