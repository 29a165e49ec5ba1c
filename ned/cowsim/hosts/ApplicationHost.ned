package cowsim.hosts;

import cowsim.contract.IApplication;
import cowsim.contract.IHost;
import cowsim.contract.IMessageTransport;
import cowsim.myrinet.Host;

//
// A host of any fabric that runs applications. Its transport sends through the
// packet port, `source`, at a cost to its cores and its bus. Use it with a
// ~DrainMonitor, which leaves the end of the run to the applications.
//
module ApplicationHost extends Host like IHost
{
    parameters:
        int processes = default(1); // the number of applications
        source.typename = "QueueSource";
        transport.datarate = default(0bps); // the fabric's link sets the pace
        transport.nic*.datarate = default(0bps);
    submodules:
        resources: HostResources {
            @display("p=420,150");
        }
        transport: <default("IdealTransport")> like IMessageTransport {
            @display("p=300,50");
            address = -1;
        }
        app[processes]: <default("NetPipeApp")> like IApplication {
            process = default(index);
            @display("p=420,50,row,80");
        }
}
