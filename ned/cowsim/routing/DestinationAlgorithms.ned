package cowsim.routing;

import cowsim.contract.Model;

//
// Up*/down* with one way on for each switch and destination, balanced. It needs one
// lane, and routes any connected network. On a fat tree all the top switches are
// roots, unless the mapper is given a root or told to search for one.
//
simple UpDownByDestination extends Model like IRoutingAlgorithm
{
    parameters:
        @model(UpDownByDestination);
        @display("i=block/routing");
}

//
// Balanced shortest paths by destination. A packet takes its k-th link between
// switches on lane k - 1. On a whole dragonfly it takes the one path with at most
// one global cable, by rule, and moves to lane 1 after that cable.
//
simple MinimalRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(MinimalRouting);
        @display("i=block/routing");
}

//
// Layered shortest paths, after Skeie, Lysne and Theiss: one path for each pair of
// switches, on the lowest lane where it closes no cycle of dependencies.
//
simple LayeredShortestPaths extends Model like IRoutingAlgorithm
{
    parameters:
        @model(LayeredShortestPaths);
        @display("i=block/routing");
}

//
// After Domke, Hoefler and Nagel: a tree of shortest paths to each host port, each
// laid where the others have left most room. The paths are then put into lanes as
// by ~LayeredShortestPaths.
//
simple LayeredBalancedPaths extends Model like IRoutingAlgorithm
{
    parameters:
        @model(LayeredBalancedPaths);
        @display("i=block/routing");
}

//
// D-mod-k: on each level of a fat tree, the next digit of the destination's number
// picks the way up. Where cables are missing or differ in rate, entries then move to
// even the load. Hosts that no path up and then down joins may need a second lane.
//
simple FatTreeRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(FatTreeRouting);
        @display("i=block/routing");
}

//
// Dimension order on a whole mesh, torus, hypercube or HyperX. A route that crosses
// the dateline of a ring takes that ring on lane 1.
//
simple DimensionOrder extends Model like IRoutingAlgorithm
{
    parameters:
        @model(DimensionOrder);
        @display("i=block/routing");
}

//
// Of the candidates that suit the network and its lanes, the one whose busiest link
// is least used; the earlier, unless a later one gains 2%. A large network takes the
// first that suits it. On a dragonfly, MIN comes first.
//
simple BestRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(BestRouting);
        @display("i=block/routing");
        string candidates = default("FTREE DOR DFSSSP MIN LASH UPDN"); // submodules of ~RouteTables that go by destination
}
