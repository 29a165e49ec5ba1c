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
            @display("p=70,45;is=s");
        }
        tables: RouteTables {
            @display("p=70,115;is=s");
        }
        monitor: <default("Monitor")> like IMonitor {
            @display("p=70,205;is=s");
        }
}
