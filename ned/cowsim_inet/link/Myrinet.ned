package cowsim_inet.link;

import inet.linklayer.contract.INetworkInterface;

//
// IP over a Myrinet fabric. It has no cable of its own: it drives the NIC of a
// ~cowsim.myrinet.Host whose `source` is a QueueSource. Each datagram is one
// worm, with the fabric's routing, flow control and in-transit buffers.
//
module MyrinetInterface extends DatagramInterface like INetworkInterface
{
    submodules:
        mac: MyrinetMac {
            @display("p=300,280");
        }
    connections:
        queue.out --> mac.upperLayerIn;
        mac.upperLayerOut --> ingressTC.in;
}

//
// Hands datagrams to the Myrinet NIC's source queue, and takes them from its deliveries.
//
simple MyrinetMac extends DatagramMac
{
    parameters:
        @class(MyrinetMac);
        string sourceModule; // the path of the QueueSource
        int headerBytes @unit(B) = default(16B); // in each packet, besides route, type and CRC (assumed)
        @signal[itbsCrossed](type=long);
        @statistic[itbsCrossed](title="ITBs crossed by a datagram received"; record=count,sum,vector?; interpolationmode=none);
}
