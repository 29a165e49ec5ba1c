package cowsim.networks;

import cowsim.contract.IMonitor;
import cowsim.routing.Mapper;
import cowsim.routing.RouteTables;

//
// What every Myrinet network needs besides its switches, hosts and cables.
// Extend it to wire a network by hand.
//
module MyrinetBase
{
    parameters:
        double cycle @unit(s) = default(6.25ns); // the time of one flit, which is one byte, on a cable
    submodules:
        mapper: Mapper {
            @display("p=50,40;is=s");
        }
        tables: RouteTables {
            @display("p=50,180;is=s");
        }
        monitor: <default("Monitor")> like IMonitor {
            @display("p=50,110;is=s");
        }
}
