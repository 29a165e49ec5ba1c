package cowsim.networks;

import cowsim.hosts.DirectCable;
import cowsim.hosts.DirectHost;

//
// Two hosts, back to back over one link or several.
//
network NodePair
{
    parameters:
        int links = default(1); // between the hosts
    submodules:
        node[2]: DirectHost {
            parameters:
                @display("p=80,80,row,280");
                address = index;
            gates:
                port[parent.links];
        }
    connections:
        for i=0..links-1 {
            node[0].port[i] <--> DirectCable <--> node[1].port[i];
        }
}
