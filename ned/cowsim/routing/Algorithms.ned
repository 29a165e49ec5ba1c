package cowsim.routing;

import cowsim.contract.Model;

//
// Shortest paths that never go up after going down. Up leads nearer to the
// mapper's root or, between equally near switches, to the lower number.
//
simple UpDown extends Model like IRoutingAlgorithm
{
    parameters:
        @model(UpDown);
        @display("i=block/routing");
        bool itbs = default(false); // allow a turn from down to up through an ITB, where the switch has a host
        bool fewestItbs = default(false); // among the shortest paths, keep those with the fewest ITBs
}

//
// Any shortest path, with an ITB at each turn from down to up.
//
simple UpDownItb extends UpDown like IRoutingAlgorithm
{
    parameters:
        itbs = true;
}

//
// The shortest paths that need the fewest ITBs.
//
simple UpDownFewestItbs extends UpDownItb like IRoutingAlgorithm
{
    parameters:
        fewestItbs = true;
}

//
// Up*/down* on a depth-first spanning tree, after Sancho, Robles and Duato. It
// searches for its root, unless the mapper is given one.
//
simple DepthFirstUpDown extends UpDown like IRoutingAlgorithm
{
    parameters:
        @model(DepthFirstUpDown);
}

//
// Any shortest path, with an ITB at each turn that ~DepthFirstUpDown forbids.
//
simple DepthFirstUpDownItb extends DepthFirstUpDown like IRoutingAlgorithm
{
    parameters:
        itbs = true;
}

//
// Smart routing, after Cherkasova, Kotov and Rokicki: each cycle of the channel
// dependency graph is broken at the turn whose loss lengthens the paths least,
// and each switch pair's traffic is split over the shortest paths that remain so
// as to unload the busiest links. Only turns that ~DepthFirstUpDown forbids are
// candidates for breaking, which keeps the network connected.
//
simple SmartRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(SmartRouting);
        @display("i=block/routing");
        bool itbs = default(false); // allow a forbidden turn through an ITB, where the switch has a host
        int ways = default(4); // paths of a switch pair, over which its host pairs are dealt out
}

//
// Balanced shortest paths, with an ITB at each turn that ~SmartRouting forbids.
//
simple SmartRoutingItb extends SmartRouting like IRoutingAlgorithm
{
    parameters:
        itbs = true;
}

//
// Paths on which each link has one host of its switch as its output queue: the
// first host serves the first link, and so on. They start out minimal, balanced,
// and buffered at all intermediate switches. Each pass then lays every path anew where an estimate
// of blocking under uniform traffic finds it cheapest, which drops the ITBs that
// do not pay. A turn from down to up always keeps its ITB.
//
simple QueuedPaths extends Model like IRoutingAlgorithm
{
    parameters:
        @model(QueuedPaths);
        @display("i=block/routing");
        int ways = default(4); // paths of a switch pair, over which its host pairs are dealt out; large networks get fewer
        int passes = default(5); // 0 keeps the plain form; large networks get fewer
        int detour = default(1); // links that a pass may add to a shortest path
}

//
// The routes in the mapper's `importFile`.
//
simple ImportedRoutes extends Model like IRoutingAlgorithm
{
    parameters:
        @model(ImportedRoutes);
        @display("i=block/table");
}
