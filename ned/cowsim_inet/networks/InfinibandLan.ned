package cowsim_inet.networks;

import cowsim.networks.InfinibandCluster;
import cowsim_inet.host.MyrinetPc;
import inet.networklayer.configurator.ipv4.Ipv4NetworkConfigurator;

//
// The same as ~MyrinetLan, on any ~cowsim.networks.InfinibandCluster.
//
network InfinibandLan extends InfinibandCluster
{
    parameters:
        int transmitterHost = default(0); // the host that is the card of pc[0]
        int receiverHost = default(1); // and of pc[1]
        host[*].source.typename = default("QueueSource");
        monitor.typename = default("DrainMonitor");
        pc[0].app[0].peer = default("^.^.pc[1].app[0]");
    submodules:
        configurator: Ipv4NetworkConfigurator {
            @display("p=50,180;is=s");
        }
        pc[2]: MyrinetPc {
            myrinet.mac.sourceModule = "^.^.^.host[" + string(index == 0 ? parent.transmitterHost : parent.receiverHost) + "].source";
            @display("p=50,250,column,80");
        }
}
