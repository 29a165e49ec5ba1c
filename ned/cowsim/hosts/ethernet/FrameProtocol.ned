package cowsim.hosts.ethernet;

import cowsim.contract.Model;

//
// Messages over Ethernet frames: one ordered, reliable connection to each
// peer, striped over all the NICs that reach it. A window of frames is its
// flow control. Every frame carries a selective acknowledgement; a frame is sent
// again when a later one on its link is acknowledged, or after a timeout.
//
// Scalars: bytesDelivered, misplacedFragments (released out of order; always 0),
// framesResent, duplicateFrames.
//
simple FrameProtocol extends Model
{
    parameters:
        @model(FrameProtocol);
        @display("i=block/layer");
        int address; // the host's number
        int mtu @unit(B) = default(1500B); // the largest Ethernet payload
        int headerBytes @unit(B); // the protocol's part of each payload
        int window; // frames that may be unacknowledged on a connection
        int sendQueue = default(8); // a connection's frames that may wait to leave, for each of its links (assumed)
        int acknowledgeEvery; // after this many frames with none going back, a bare acknowledgement is sent
        double acknowledgeDelay @unit(s) = default(1ms); // and at the latest after this time
        double resendTimeout @unit(s) = default(20ms); // without progress; it doubles each time, up to 64-fold
        int sendCopies; // how often the sender's CPU copies the data
        int receiveCopies; // how often the receiver's does
        double extraCallCost @unit(s) = default(0s); // CPU time on top of the host's callCost
        double extraPacketCost @unit(s) = default(0s); // CPU time on top of the host's cost of each packet
        double nicCheckCost @unit(s) = default(0s); // CPU time to look at one NIC; each interrupt or poll looks at all
        bool polling = default(false); // spin on the NICs instead of taking interrupts
        int core = default(-1); // runs the protocol; with -1 a process sends on its own, and NIC i interrupts core i
}
