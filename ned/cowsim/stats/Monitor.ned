package cowsim.stats;

import cowsim.contract.IMonitor;
import cowsim.contract.Model;

//
// Measures one point: it waits out the warm-up, opens the window for every
// statistic of the network, and ends the run after `messages` deliveries, on a
// deadlock, or when the sources have nothing left. It only observes.
//
// The warm-up lasts until messages have crossed the network and their latency has
// stopped changing. A `warmup-period` replaces it, and `sim-time-limit` shortens it.
//
// Scalars (times in ns, loads in payload flits/ns/host):
// - state: 0 steady, 1 saturated, 2 deadlocked, 3 too short, 4 drained (a finite workload, all delivered).
// - offered, accepted, acceptedCi95: created and delivered in the window.
// - delivered: messages in the window. undelivered: queued or on their way at its end.
// - latency, totalLatency: means from injection and from creation; each also with the
//   endings Ci95 (half-width, by batch means), P50, P95 and P99.
// - sourceQueueTime, wireTime, blockingTime, itbTime: means that add up to totalLatency.
// - itbsPerMessage, switchVisitsPerMessage, itbOverflows, poolPeak (B, fullest NIC).
// - hostLinkUse, hostLinkUseMax: share of cycles in which hosts sent a flit.
// - hostsBehind: hosts whose messages pile up, in a point that is not steady.
// - windowStart, windowLength, hosts; dropped (packets, warm-up included).
// - simulatedMessages, fingerprint: count and hash of all deliveries, warm-up included.
// - peakSeriesLatency: the highest value of seriesLatency, if `seriesMessages` is set.
//
// Scalars of each host's NIC: messagesSent, messagesReceived, receivedBytes, receivedLatency,
// receivedTotalLatency; and backlogGrowth (messages) if it is one of the hostsBehind.
//
// With `sampleInterval`, vectors of each switch and NIC, for each port p that has a cable:
// linkUse[p] and timeStopped[p] (shares of the slice), and bufferFill[p] (B, at its end).
//
simple Monitor extends Model like IMonitor
{
    parameters:
        @model(Monitor);
        @display("i=block/timer");
        int messages = default(100000); // deliveries to measure; 0 for no limit
        double precision = default(0); // go on after `messages` until both latencies are known to this share, such as 0.02; 0 for no demand
        int mostMessages = default(10000000); // where `precision` gives up
        double warmupFactor = default(1000); // the usual warm-up is the time in which a host could send this many messages, each with warmupOverhead; 0 for no warm-up
        int warmupOverhead @unit(B) = default(32B); // stands for header and routing delay in the warm-up
        double acceptedShare = default(0.97); // a point that accepts less of its offered load is saturated
        int minimumMessages = default(1000); // a point with fewer is too short
        double widestInterval = default(0.1); // so is one whose latencyCi95 or totalLatencyCi95 is a larger share of its mean
        int backlogLimit = default(1000); // packets in the network, per host, that end the run as saturated; 0 for no limit
        double deadlockCheckInterval @unit(s) = default(400us); // between searches for a cycle of waits
        int seriesMessages = default(0); // deliveries in each value of seriesLatency and seriesItbs; 0 for none
        double sampleInterval @unit(s) = default(0s); // length of a slice of the ports' vectors and of pairFile; 0 for no vectors
        string pairFile @outputFile = default(""); // CSV: bytes and latency of each pair of hosts, in each slice in which it had deliveries
        string deliveryFile @outputFile = default(""); // CSV packet,injected,delivered (in cycles)
        string recordFile @outputFile = default(""); // the injected messages with their routes, as a trace
        @signal[latency](type=double);
        @signal[totalLatency](type=double);
        @signal[sourceQueueTime](type=double);
        @signal[wireTime](type=double);
        @signal[blockingTime](type=double);
        @signal[itbTime](type=double);
        @signal[itbsUsed](type=double);
        @signal[throughput](type=double); // once for each batch
        @signal[seriesLatency](type=double);
        @signal[seriesItbs](type=double);
        @statistic[latency](title="network latency"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[totalLatency](title="latency with the source queue"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[sourceQueueTime](title="time in the source queue"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[wireTime](title="time on cables and in switches"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[blockingTime](title="time blocked"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[itbTime](title="time in in-transit buffers"; unit=ns; record=max,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[itbsUsed](title="ITBs used by a message"; record=sum,vector?,stats?,histogram?; interpolationmode=none);
        @statistic[throughput](title="accepted payload in flits/ns/host"; record=last,vector?; interpolationmode=backward-sample-hold);
        @statistic[seriesLatency](title="mean total latency of consecutive messages"; unit=ns; record=vector; interpolationmode=linear);
        @statistic[seriesItbs](title="mean ITBs used by consecutive messages"; record=vector; interpolationmode=linear);
}
