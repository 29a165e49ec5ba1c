package cowsim.hosts;

import cowsim.apps.StreamApp;
import cowsim.hosts.ethernet.IpStack;

//
// A host with one more NIC, kept for IP, over which it writes to a file server.
// The IP stack shares the cores and the bus with the host's main transport.
//
module ServedHost extends DirectHost
{
    gates:
        inout service;
    submodules:
        ip: IpStack {
            parameters:
                @display("p=420,150");
                address = parent.address;
            gates:
                port[1];
        }
        fileClient: StreamApp {
            @display("p=500,150");
            transportModule = "^.ip";
            endsRun = false;
        }
    connections:
        service <--> ip.port[0];
}
