package cowsim.networks;

import cowsim.apps.ParallelJob;
import cowsim.apps.Launcher;
import cowsim.contract.IMapper;
import cowsim.contract.IMonitor;
import cowsim.contract.IRouteTables;

//
// What every Myrinet network needs besides its switches, hosts and cables.
// Extend it to wire a network by hand.
//
module MyrinetBase
{
    parameters:
        double cycle @unit(s) = default(6.25ns); // the time of one flit, which is one byte, on a cable
        int jobs = default(0); // parallel programs, which need hosts that run a RankApp
    submodules:
        mapper: <default("RouteMapper")> like IMapper {
            @display("p=70,45;is=s");
        }
        tables: <default("RouteTables")> like IRouteTables {
            @display("p=70,115;is=s");
        }
        monitor: <default("Monitor")> like IMonitor {
            @display("p=70,205;is=s");
        }
        launcher: Launcher if jobs > 0 {
            @display("p=70,415;is=s");
        }
        job[jobs]: ParallelJob {
            @display("p=70,485,column,70;is=s");
        }
}
