package cowsim.routing;

import cowsim.contract.IPathSelector;
import cowsim.contract.Model;

//
// Shortest paths with an ITB only at each turn from down to up, spread so as to
// unload the busiest links.
//
simple BalancedItbPaths extends Model like IRoutingAlgorithm
{
    parameters:
        @model(BalancedItbPaths);
        @display("i=block/routing");
        int ways = default(4); // paths of a switch pair, over which its host pairs are dealt out; large networks get fewer
}

//
// Chooses among three of the ~RouteTables as its siblings `busy` and `congested`,
// two detectors, say. The second hears of packets only while the first is on.
//
simple StagedSelector extends Model
{
    parameters:
        @model(StagedSelector);
        @display("i=block/routing");
        string idleTable; // while both detectors are off
        string busyTable; // while only `busy` is on
        string congestedTable; // while `congested` is on
        int worstSlowdown = default(4); // `congested` counts a slower packet as this slow, so that one jam does not turn it on
}

//
// ~UD in an idle network, ~BalancedItbPaths in a busy one, and ~QueuedPaths near
// saturation. A Myrinet ~Host with this routing also takes a ~HoldingFirmware.
// The detectors' values are fitted on the networks random:N:101 to 103.
//
module UD_ITB_STAGED like IPathSelector
{
    parameters:
        @display("i=block/routing");
    submodules:
        policy: StagedSelector {
            idleTable = default("UD");
            busyTable = default("BALANCED");
            congestedTable = default("QUEUE");
            @display("p=60,50");
        }
        busy: <default("ContentionDetector")> like IContentionDetector {
            riseWeight = default(0.85);
            fallWeight = default(0.995);
            onThreshold = default(1.7);
            offThreshold = default(1.1);
            @display("p=180,50");
        }
        congested: <default("ContentionDetector")> like IContentionDetector {
            riseWeight = default(0.9);
            fallWeight = default(0.97);
            onThreshold = default(1.9);
            offThreshold = default(1.25);
            @display("p=300,50");
        }
}
