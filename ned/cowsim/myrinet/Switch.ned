package cowsim.myrinet;

import cowsim.contract.IArbiter;
import cowsim.contract.ICrossbar;
import cowsim.contract.ISwitch;

//
// A wormhole switch with any number of ports. A route names them by index.
//
module Switch like ISwitch
{
    parameters:
        @networkNode;
        @display("i=device/switch");
    gates:
        inout port[];
    submodules:
        crossbar: <default("Crossbar")> like ICrossbar {
            parameters:
                @display("p=80,60");
            gates:
                port[sizeof(parent.port)];
        }
        arbiter: <default("RoundRobinArbiter")> like IArbiter {
            @display("p=200,60");
        }
    connections allowunconnected:
        for i=0..sizeof(port)-1 {
            port[i] <--> crossbar.port[i];
        }
}
