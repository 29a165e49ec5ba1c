package cowsim.traffic;

import cowsim.contract.ITrafficSource;
import cowsim.contract.Model;

//
// Sends this host's rows of a CSV trace with the columns cycle, source,
// destination, bytes and, optionally, route. The path selector routes the rows
// that have none. Use it with ~DrainMonitor.
//
simple TraceSource extends Model like ITrafficSource
{
    parameters:
        @model(TraceSource);
        @display("i=block/table");
        string file @inputFile; // the trace; hosts that name the same file share one reading
}
