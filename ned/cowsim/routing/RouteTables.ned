package cowsim.routing;

import cowsim.contract.IRouteTables;

//
// The routing algorithms, under the names by which selectors ask the ~RouteMapper for
// their tables. One that nobody asks for computes nothing. To try your own, set
// `**.tables.TABLE.typename` and use the routing ~TABLE.
//
module RouteTables like IRouteTables
{
    parameters:
        @display("i=block/table2");
    submodules:
        UD: <default("UpDown")> like IRoutingAlgorithm {
            @display("p=60,50");
        }
        UD_MITB: <default("UpDownFewestItbs")> like IRoutingAlgorithm {
            @display("p=170,50");
        }
        UD_ITB: <default("UpDownItb")> like IRoutingAlgorithm {
            @display("p=280,50");
        }
        DFS: <default("DepthFirstUpDown")> like IRoutingAlgorithm {
            @display("p=60,130");
        }
        DFS_ITB: <default("DepthFirstUpDownItb")> like IRoutingAlgorithm {
            @display("p=170,130");
        }
        SMART: <default("SmartRouting")> like IRoutingAlgorithm {
            @display("p=60,210");
        }
        SMART_ITB: <default("SmartRoutingItb")> like IRoutingAlgorithm {
            @display("p=170,210");
        }
        QUEUE: <default("QueuedPaths")> like IRoutingAlgorithm {
            @display("p=280,130");
        }
        BALANCED: <default("BalancedItbPaths")> like IRoutingAlgorithm {
            @display("p=390,130");
        }
        UPDN: <default("UpDownByDestination")> like IRoutingAlgorithm {
            @display("p=60,290");
        }
        MIN: <default("MinimalRouting")> like IRoutingAlgorithm {
            @display("p=170,290");
        }
        LASH: <default("LayeredShortestPaths")> like IRoutingAlgorithm {
            @display("p=280,290");
        }
        DFSSSP: <default("LayeredBalancedPaths")> like IRoutingAlgorithm {
            @display("p=60,370");
        }
        FTREE: <default("FatTreeRouting")> like IRoutingAlgorithm {
            @display("p=170,370");
        }
        DOR: <default("DimensionOrder")> like IRoutingAlgorithm {
            @display("p=280,370");
        }
        AUTO: <default("BestRouting")> like IRoutingAlgorithm {
            @display("p=60,450");
        }
        ECMP: <default("EqualCostPaths")> like IRoutingAlgorithm {
            @display("p=280,450");
        }
        TABLE: <default("ImportedRoutes")> like IRoutingAlgorithm {
            @display("p=280,210");
        }
}
