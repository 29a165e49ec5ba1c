package cowsim.hosts.ethernet;

import cowsim.contract.Model;

//
// A store-and-forward, full-duplex Ethernet card. Each frame crosses the host's
// bus in one transaction. The card's memory has no limit; the protocol bounds
// what it holds.
//
// Scalars: framesSent, framesLost.
//
simple EthernetNic extends Model
{
    parameters:
        @model(EthernetNic);
        @display("i=block/ifcard");
        double datarate @unit(bps) = default(1Gbps); // at which it sends. On a fabric, 0bps leaves the pace to its link
        double latency @unit(s) = default(0s); // of a frame through the card, in or out
        double interruptGap @unit(s) = default(0s); // the least time between its interrupts; one serves all waiting frames
        double lossRate = default(0); // the share of arriving frames that it drops at random, up to 0.5
        double otherLoad = default(0); // the share of its outgoing wire that other, Poisson traffic takes, up to 0.95
        int otherFrameBytes @unit(B) = default(1500B); // the payload of that traffic's frames
    gates:
        inout port[];
}
