package cowsim.networks;

import cowsim.hosts.ApplicationHost;
import cowsim.myrinet.Cable;
import cowsim.myrinet.Switch;

//
// Two hosts with applications, on one Myrinet switch.
//
network MyrinetPair extends MyrinetBase
{
    submodules:
        switch: Switch {
            parameters:
                @display("p=300,80");
            gates:
                port[2];
        }
        host[2]: ApplicationHost {
            parameters:
                @display("p=180,180,row,240");
                transport.typename = default("MyrinetTransport");
            gates:
                port[1];
        }
    connections:
        for i=0..1 {
            host[i].port[0] <--> Cable <--> switch.port[i];
        }
}
