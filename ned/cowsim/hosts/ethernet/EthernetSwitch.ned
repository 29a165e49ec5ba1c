package cowsim.hosts.ethernet;

import cowsim.contract.Model;

//
// A store-and-forward switch with a queue on each output. Only NICs can be
// plugged in: as in a flat neighborhood network, switches are not linked.
// For linked switches, see ~EthernetCluster.
//
// Scalar: framesDropped.
//
simple EthernetSwitch extends Model
{
    parameters:
        @model(EthernetSwitch);
        @networkNode;
        @display("i=device/switch");
        double datarate @unit(bps) = default(1Gbps); // of every output
        double forwardingDelay @unit(s) = default(3us); // from a frame's last bit to its output queue (assumed)
        int bufferSize @unit(B) = default(512KiB); // a frame that finds more at its output is dropped (assumed)
    gates:
        inout port[];
}
