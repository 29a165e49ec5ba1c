package cowsim.networks;

import cowsim.ethernet.Lan;

//
// A ~Cluster of linked Ethernet switches. A cable runs at the rate that the
// topology gives it, or else at the `gbps` of `subnet`.
//
network EthernetCluster extends Cluster
{
    parameters:
        bool pause = default(false); // stop senders instead of dropping frames; the routes must then be free of deadlock
        cycle = 1ps;
        mapper.allowDeadlock = default(!pause); // a network that drops cannot deadlock
        tables.ECMP.avoidDeadlock = default(pause);
        switch[*].typename = default("EthernetFabricSwitch");
        host[*].routing = default("ECMP");
        host[*].nic.typename = default("EthernetEndpoint");
        host[*].firmware.typename = default("");
        host[*].source.bytes = default(1500B);
        host[*].source.load = default(1.25);
        monitor.firstLoad = default(2);
    submodules:
        subnet: Lan {
            @display("p=70,345;is=s");
            pause = parent.pause;
        }
}
