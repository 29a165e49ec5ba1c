package cowsim_inet.link;

import inet.linklayer.contract.IWiredInterface;
import ned.DatarateChannel;

//
// An FDDI card. Connect it to an ~FddiRing with an ~FddiLobe.
//
module FddiInterface extends DatagramInterface like IWiredInterface
{
    parameters:
        mtu = default(4352B);
    gates:
        inout phys;
    submodules:
        mac: FddiMac {
            @display("p=300,280");
        }
    connections:
        queue.out --> mac.upperLayerIn;
        mac.upperLayerOut --> ingressTC.in;
        mac.phys <--> phys;
}

//
// Sends frames, each with 36 bytes of framing, while it holds the token.
//
simple FddiMac extends DatagramMac
{
    parameters:
        @class(FddiMac);
    gates:
        inout phys;
}

//
// A ring of FDDI stations in port order, as a concentrator wires it, and its token.
// A station that captures the token may start frames for as long as the token
// came early, and releases it straight after its last frame.
//
simple FddiRing
{
    parameters:
        @networkNode;
        @display("i=device/hub");
        double targetRotationTime @unit(s) = default(8ms); // TTRT
        double stationLatency @unit(s) = default(1us); // to repeat a symbol (assumed)
        double fibreDelay @unit(s) = default(100ns); // from one station to the next
        @signal[tokenRotation](type=simtime_t);
        @statistic[tokenRotation](title="token rotation time seen by a waiting station"; unit=s; record=max,mean,vector?; interpolationmode=none);
    gates:
        inout port[];
}

//
// Joins a station to the ring, which accounts for the delays.
//
channel FddiLobe extends DatarateChannel
{
    datarate = 100Mbps;
}
