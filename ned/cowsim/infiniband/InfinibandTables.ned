package cowsim.infiniband;

import cowsim.contract.IRouteTables;
import cowsim.routing.IRoutingAlgorithm;
import cowsim.routing.RouteTables;

//
// The ~RouteTables of every fabric, and the routings that InfiniBand's switches carry out.
//
module InfinibandTables extends RouteTables like IRouteTables
{
    submodules:
        ADAPTIVE: <default("AdaptiveRouting")> like IRoutingAlgorithm {
            @display("p=390,50");
        }
        VALIANT: <default("ValiantRouting")> like IRoutingAlgorithm {
            @display("p=390,130");
        }
        UGAL: <default("UgalRouting")> like IRoutingAlgorithm {
            @display("p=390,210");
        }
}
