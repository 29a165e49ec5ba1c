package cowsim.networks;

import cowsim.infiniband.Failures;
import cowsim.infiniband.Subnet;

//
// A ~Cluster of InfiniBand switches and adapters. A cable runs at the rate that the
// topology gives it, or else at the subnet's `gbps`.
//
network InfinibandCluster extends Cluster
{
    parameters:
        int dataLanes = default(0); // data lanes, at most 15; 0 for as many as the routes use
        cycle = 1ps;
        mapper.lanes = default(dataLanes > 0 ? dataLanes : 15);
        subnet.lanes = default(dataLanes);
        tables.typename = default("InfinibandTables");
        switch[*].typename = default("InfinibandSwitch");
        host[*].routing = default("AUTO");
        host[*].nic.typename = default("InfinibandNic");
        host[*].firmware.typename = default("");
        host[*].source.bytes = default(4096B);
        host[*].source.load = default(1.25);
        monitor.firstLoad = default(2);
    submodules:
        subnet: Subnet {
            @display("p=70,345;is=s");
        }
        failures: Failures {
            @display("p=70,415;is=s");
        }
}
