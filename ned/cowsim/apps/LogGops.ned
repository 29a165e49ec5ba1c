package cowsim.apps;

import cowsim.contract.Model;

//
// Runs its sibling `job` on the LogGOPS model, which has no topology and no
// contention. A message of b bytes takes 2o + L + (b - 1) max(G, O). The defaults
// are LogGOPSim's.
//
simple LogGops extends Model
{
    parameters:
        @model(LogGops);
        @display("i=misc/cloud");
        double latency @unit(s) = default(2500ns); // L
        double overhead @unit(s) = default(1500ns); // o: CPU time of a message, at each end
        double gap @unit(s) = default(1000ns); // g: NIC time of a message, at each end
        double byteGap @unit(s) = default(6ns); // G: NIC time of a byte
        double byteOverhead @unit(s) = default(0ns); // O: CPU time of a byte
        int eagerLimit @unit(B) = default(65535B); // S: a larger send ends only when it is received
        double reduceByteCost @unit(s) = default(0ns); // CPU time for each byte that a collective reduces
}
