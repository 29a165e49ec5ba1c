package cowsim.hosts.ethernet;

import cowsim.contract.ILinkScheduler;

//
// A protocol on one Ethernet NIC for each port, or without ports on one that
// sends into its host's fabric. Subtypes choose its parameters.
//
module EthernetStack
{
    parameters:
        @display("i=block/layer");
        int address; // the host's number
    gates:
        inout port[];
    submodules:
        protocol: FrameProtocol {
            @display("p=60,50");
            address = parent.address;
        }
        scheduler: <default("RoundRobinScheduler")> like ILinkScheduler {
            @display("p=180,50");
        }
        nic[sizeof(port) > 0 ? sizeof(port) : 1]: EthernetNic {
            parameters:
                @display("p=60,150,row,70");
            gates:
                port[sizeof(parent.port) > 0 ? 1 : 0];
        }
    connections allowunconnected:
        for i=0..sizeof(port)-1 {
            port[i] <--> nic[i].port[0];
        }
}
