package cowsim.hosts;

import cowsim.contract.IApplication;
import cowsim.contract.IHost;
import cowsim.myrinet.Host;

//
// A Myrinet host that runs applications, at a cost to its cores and its bus.
//
module MyrinetNode extends Host like IHost
{
    parameters:
        int processes = default(1); // the number of applications
        source.typename = "QueueSource";
    submodules:
        resources: HostResources {
            @display("p=420,150");
        }
        transport: MyrinetTransport {
            @display("p=300,50");
        }
        app[processes]: <default("NetPipeApp")> like IApplication {
            process = default(index);
            @display("p=420,50,row,80");
        }
}
