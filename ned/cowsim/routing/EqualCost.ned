package cowsim.routing;

import cowsim.contract.IPathSelector;
import cowsim.contract.Model;

//
// All shortest paths.
//
simple EqualCostPaths extends Model like IRoutingAlgorithm
{
    parameters:
        @model(EqualCostPaths);
        @display("i=block/fork");
        bool avoidDeadlock = default(true); // where they can deadlock, warn and take all the shortest up*/down* paths
}

//
// Equal-cost multipath: each switch picks one of its next links by a hash of
// source, destination, flow and seed set. So a flow keeps its path and its order.
//
simple ECMP extends Model like IPathSelector
{
    parameters:
        @model(EqualCostSelector);
        @display("i=block/routing");
        string table = default("ECMP"); // an ~EqualCostPaths of ~RouteTables
}
