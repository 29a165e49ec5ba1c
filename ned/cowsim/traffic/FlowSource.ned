package cowsim.traffic;

import cowsim.contract.ITrafficSource;
import cowsim.contract.Model;

//
// Sends this host's flows from a CSV table with the columns source, destination,
// rate (payload flits/ns, or as 80Mbps), size (bytes of a message) and, optionally,
// start and stop (as 10us). If any flow has one, there is no warm-up.
//
// Scalars, for the flow in row k of the table, counted from 0: flowDestination[k],
// flowOffered[k] and flowThroughput[k] (flits/ns while it lasts), flowMessages[k],
// flowLatency[k] and flowTotalLatency[k] (ns).
//
simple FlowSource extends Model like ITrafficSource
{
    parameters:
        @model(FlowSource);
        @display("i=block/table");
        string file @inputFile; // the table; hosts that name the same file share one reading
        bool paced = default(false); // evenly spaced messages from the flow's start, in place of Poisson arrivals
}
