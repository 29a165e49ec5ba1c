package cowsim.networks;

import cowsim.hosts.Node;
import cowsim.hosts.Wire;

//
// Two nodes, back to back over one link or several.
//
network NodePair
{
    parameters:
        int links = default(1); // between the nodes
    submodules:
        node[2]: Node {
            parameters:
                @display("p=80,80,row,280");
                address = index;
            gates:
                port[parent.links];
        }
    connections:
        for i=0..links-1 {
            node[0].port[i] <--> Wire <--> node[1].port[i];
        }
}
