package cowsim.apps;

import cowsim.contract.IApplication;

//
// NetPIPE's ping-pong. It echoes what it is sent, and with a `peer` it also
// measures a stream of its own. The first such transmitter of the network sets
// the sizes and rounds of all, starts each size on all at once, records their
// mean and ends the run.
//
// Scalars: oneWayTime[BYTES] (s, half a round trip) and throughput[BYTES] (10^6
// bit/s, of one stream) for each size; streams.
//
simple NetPipeApp extends Application like IApplication
{
    parameters:
        @model(NetPipeApp);
        int smallestSize @unit(B) = default(1B); // of NetPIPE's schedule
        int largestSize @unit(B) = default(8MiB); // of the schedule, before the 3 bytes that it adds
        string sizes = default(""); // rising sizes in bytes, such as "1 1024 65536", instead of the schedule
        int warmupRounds = default(1); // untimed round trips of each size
        int rounds = default(3); // timed round trips of each size
        string outputFile @outputFile = default(""); // np.out in the layout of NetPIPE 3.x
}
