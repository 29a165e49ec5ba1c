package cowsim.apps;

import cowsim.contract.Model;

//
// A parallel program: one collective, or a workload file that
// `cowsim app WORKLOAD --save FILE` wrote from a trace or a schedule. A ~Launcher
// runs it on hosts, and ~LogGops without a network.
//
// Scalars:
// - time (s): until its slowest rank ends. Absent if it does not complete.
// - callTime[BYTES] (s): for a collective, time over the iterations.
// - pathComputing, pathOverhead, pathWire, pathContention (s): how the critical
//   path was spent. They add up to time.
// - ranks, completed (0 or 1), unreceivedMessages.
// - p2pMessages, p2pBytes: what the ranks sent outside collectives;
//   collectiveMessages, collectiveBytes: inside them.
//
simple ParallelJob extends Model
{
    parameters:
        @model(ParallelJob);
        @display("i=block/cogwheel");
        string file @inputFile = default(""); // a file of calls, or a graph
        string collective = default(""); // instead of a file: "allreduce:ring", or "allreduce" for the algorithm of its size
        int bytes @unit(B) = default(0B); // the collective's whole vector
        int ranks = default(0); // of the collective; a file brings its own number
        int iterations = default(1); // calls of the collective, one after another

        // Each collective's algorithm, and from which size in bytes the next takes over.
        string defaultAlgorithms = default("barrier=dissemination bcast=binomial,524288:scatter-allgather "
            + "reduce=binomial,65536:rabenseifner allreduce=recursive-doubling,16384:rabenseifner "
            + "allgather=bruck,524288:ring reduce-scatter=recursive-halving,524288:ring "
            + "alltoall=bruck,4096:linear,1048576:pairwise gather=binomial,131072:linear "
            + "scatter=binomial,131072:linear scan=recursive-doubling "
            + "alltoallv=pairwise gatherv=linear scatterv=linear");
        string algorithms = default(""); // rules of the same form, which replace those of their collectives

        string rankFile @outputFile = default(""); // CSV: when each rank ends
        string timelineFile @outputFile = default(""); // JSON, for Perfetto
        int timelineEvents = default(1000000); // the timeline ends after so many computations and messages
}
