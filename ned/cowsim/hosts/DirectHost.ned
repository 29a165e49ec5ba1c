package cowsim.hosts;

import cowsim.contract.IApplication;
import cowsim.contract.IMessageTransport;

//
// A host whose transport drives its cables itself, with no fabric. Its
// applications contend for its cores and its bus.
//
module DirectHost
{
    parameters:
        @networkNode;
        @display("i=device/server;is=s");
        int address; // the number by which applications name it
        int processes = default(1); // the number of applications
    gates:
        inout port[];
    submodules:
        resources: HostResources {
            @display("p=60,150");
        }
        transport: <default("GammaStack")> like IMessageTransport {
            parameters:
                @display("p=180,150");
                address = parent.address;
            gates:
                port[sizeof(parent.port)];
        }
        app[processes]: <default("NetPipeApp")> like IApplication {
            process = default(index);
            @display("p=180,50,row,80");
        }
    connections allowunconnected:
        for i=0..sizeof(port)-1 {
            port[i] <--> transport.port[i];
        }
}
