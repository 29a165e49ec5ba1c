package cowsim.infiniband;

import cowsim.contract.ISwitch;
import cowsim.contract.Model;

//
// A virtual cut-through switch with virtual lanes and credits. An output serves
// its lanes in turn, or by weight if a table of weights is given, and within a lane
// its inputs in turn.
//
// In Qtenv each cable shows the credits of its lanes, and is red while its port
// has packets but no credits.
//
simple InfinibandSwitch extends Model like ISwitch
{
    parameters:
        @model(InfinibandSwitch);
        @networkNode;
        @display("i=device/switch");
        double routingDelay @unit(s) = default(100ns); // from a packet's head to its request for an output (assumed)
        int portBuffer @unit(B) = default(128KiB); // of an input, in equal parts for its lanes (assumed)
        string queueing = default("voq"); // "voq": an input lane has a queue for each output and lane; "fifo": it has one
        string highWeights = default(""); // the high-priority table, as OpenSM's qos_vlarb_high: "LANE:WEIGHT,...", weights in 64 bytes
        string lowWeights = default(""); // the low-priority table, likewise
        int highLimit = default(0); // the high table sends this many 4 KiB before the low one gets a packet; 0 is one packet, 255 no limit
        bool recordPorts = default(false); // also record the scalars linkUse[p] and timeStopped[p] for each port
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @statistic[linkUse](title="share of time in which an output sent"; record=mean,max,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of time in which an output had packets but no credits"; record=mean,max,vector?; interpolationmode=none);
    gates:
        inout port[];
}
