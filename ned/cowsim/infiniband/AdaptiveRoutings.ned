package cowsim.infiniband;

import cowsim.contract.IPathSelector;
import cowsim.contract.Model;
import cowsim.routing.IRoutingAlgorithm;

//
// Sends packets without a route: the switches find their way.
//
simple SteeredSelector extends Model
{
    parameters:
        @model(SteeredSelector);
        @display("i=block/routing");
        string table; // a submodule of ~InfinibandTables
}

//
// At each switch the least loaded shortest way. See ~AdaptiveRouting.
//
simple ADAPTIVE extends SteeredSelector like IPathSelector
{
    parameters:
        table = default("ADAPTIVE");
}

//
// Through a random group or switch. See ~ValiantRouting.
//
simple VALIANT extends SteeredSelector like IPathSelector
{
    parameters:
        table = default("VALIANT");
}

//
// As ~MIN or as ~VALIANT, by the queues of the first switch. See ~UgalRouting.
//
simple UGAL extends SteeredSelector like IPathSelector
{
    parameters:
        table = default("UGAL");
}

//
// Each switch sends a packet along the least loaded shortest way that has room for it on a
// lane above 0. If none has, the packet escapes on lane 0, which is routed by ~UPDN.
//
simple AdaptiveRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(AdaptiveRouting);
        @display("i=block/routing");
        double entryFill = default(0.3); // a packet from a host waits in its first switch while the lanes ahead are fuller than this share
        int patience = default(64); // but at most this many times its own time on a link; 0 never waits
}

//
// Each packet goes as under ~MIN to a random third group of a dragonfly, or to a random
// switch of any other network, and from there to its destination. It needs three lanes on
// a dragonfly, and elsewhere twice as many as MIN.
//
simple ValiantRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(ValiantRouting);
        @display("i=block/routing");
}

//
// A packet's first switch draws one detour as in ~ValiantRouting, and takes it if its queue
// times its links is less than the same product for the direct route.
//
simple UgalRouting extends Model like IRoutingAlgorithm
{
    parameters:
        @model(UgalRouting);
        @display("i=block/routing");
        double bias = default(24); // by how much it must be less, in packets times links
}
