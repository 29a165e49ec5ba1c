package cowsim.routing;

import cowsim.contract.IPathSelector;
import cowsim.contract.Model;

//
// Up*/down*: a shortest legal path.
//
simple UD extends FixedSelector like IPathSelector
{
    parameters:
        table = default("UD");
}

//
// Paths that are minimal in links first, then in ITBs.
//
simple UD_MITB extends FixedSelector like IPathSelector
{
    parameters:
        table = default("UD_MITB");
}

//
// Any shortest path, with an ITB at each turn from down to up.
//
simple UD_ITB extends FixedSelector like IPathSelector
{
    parameters:
        table = default("UD_ITB");
}

//
// The routes of ~UD_ITB. A ~Host with this routing has firmware five times slower.
//
simple UD_ITB_5x extends FixedSelector like IPathSelector
{
    parameters:
        table = default("UD_ITB");
}

//
// ~UD_MITB for short messages and ~UD_ITB for long ones.
//
simple UD_ITB_ML extends Model like IPathSelector
{
    parameters:
        @model(LengthSelector);
        @display("i=block/routing");
        int longFrom @unit(B) = default(64B); // the shortest payload that counts as long
        string shortTable = default("UD_MITB"); // a submodule of ~RouteTables
        string longTable = default("UD_ITB"); // likewise
}

//
// ~UD_ITB for a random share of the messages, and ~UD for the rest.
//
simple UD_ITB_50 extends Model like IPathSelector
{
    parameters:
        @model(RandomSelector);
        @display("i=block/routing");
        double maxlo = default(50); // maximum allowed latency overhead: the percentage of messages on itbTable
        string plainTable = default("UD"); // a submodule of ~RouteTables
        string itbTable = default("UD_ITB"); // likewise
}

//
// ~UD_ITB while the host's contention detector is on, and ~UD while it is off.
//
module UD_ITB_DET like IPathSelector
{
    parameters:
        @display("i=block/routing");
    submodules:
        policy: DetectorSelector {
            quietTable = default("UD");
            congestedTable = default("UD_ITB");
            @display("p=60,50");
        }
        detector: <default("ContentionDetector")> like IContentionDetector {
            @display("p=180,50");
        }
}

//
// Up*/down* on a depth-first spanning tree.
//
simple DFS extends FixedSelector like IPathSelector
{
    parameters:
        table = default("DFS");
}

//
// Any shortest path, with an ITB at each turn that ~DFS forbids.
//
simple DFS_ITB extends FixedSelector like IPathSelector
{
    parameters:
        table = default("DFS_ITB");
}

//
// Smart routing: balanced paths over turns that form no cycle.
//
simple SMART extends FixedSelector like IPathSelector
{
    parameters:
        table = default("SMART");
}

//
// Balanced shortest paths, with an ITB at each turn that ~SMART forbids.
//
simple SMART_ITB extends FixedSelector like IPathSelector
{
    parameters:
        table = default("SMART_ITB");
}

//
// ~UD while the host's detector is off, and ~QueuedPaths while it is on.
//
module UD_ITB_QUEUE like IPathSelector
{
    parameters:
        @display("i=block/routing");
    submodules:
        policy: DetectorSelector {
            quietTable = default("UD");
            congestedTable = default("QUEUE");
            @display("p=60,50");
        }
        detector: <default("PatientDetector")> like IContentionDetector {
            @display("p=180,50");
        }
}

//
// The routes in the mapper's `importFile`.
//
simple TABLE extends FixedSelector like IPathSelector
{
    parameters:
        table = default("TABLE");
}
