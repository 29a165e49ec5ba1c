package cowsim.infiniband;

import cowsim.contract.Model;

//
// Cuts cables during the run. A packet that has started on a cable still arrives; those
// that follow are dropped. After `rerouteDelay` the hosts get new routes from their own
// algorithm, or from AUTO in place of imported ones. These are proved before the run.
//
// Scalars: for each failure its times, as in `failed:0-1` and `rerouted:0-1`. The
// monitor counts the messages `dropped`, and the subnet the `packetsDropped`.
//
simple Failures extends Model
{
    parameters:
        @model(Failures);
        @display("i=block/circle");
        string events = default(""); // as "0-1@50us 3:4@1ms 5@2ms": the cables between switches 0 and 1, the one in port 4 of switch 3, and switch 5
        double rerouteDelay @unit(s) @usedIf(events) = default(100us); // from a failure to the new routes (assumed)
}
