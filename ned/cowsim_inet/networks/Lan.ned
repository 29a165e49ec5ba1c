package cowsim_inet.networks;

import inet.networklayer.configurator.ipv4.Ipv4NetworkConfigurator;

//
// The base of the networks with a vector `pc`. pc[0] runs NetPIPE against pc[1];
// give other PCs a `peer` for more streams.
//
module Lan
{
    parameters:
        int pcs = default(2); // the number of PCs
        pc[0].app[0].peer = default("^.^.pc[1].app[0]");
    submodules:
        configurator: Ipv4NetworkConfigurator {
            @display("p=60,50;is=s");
        }
}
