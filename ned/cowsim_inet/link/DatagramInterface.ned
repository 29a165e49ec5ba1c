package cowsim_inet.link;

import inet.networklayer.common.NetworkInterface;
import inet.queueing.contract.IPacketQueue;
import inet.queueing.contract.ITrafficConditioner;

//
// The base of the FDDI, ATM and Myrinet interfaces, laid out like INET's
// EthernetInterface. They carry unicast IPv4, so their hosts use GlobalArp.
//
module DatagramInterface extends NetworkInterface
{
    parameters:
        @display("i=block/ifcard");
        string interfaceTableModule; // the path of the host's interface table
        string address @mutable = default("auto"); // the MAC address
        int mtu @unit(B); // the largest IP datagram
    gates:
        input upperLayerIn;
        output upperLayerOut;
    submodules:
        egressTC: <default("")> like ITrafficConditioner {
            @display("p=200,80");
        }
        ingressTC: <default("")> like ITrafficConditioner {
            @display("p=400,80");
        }
        queue: <default("DropTailQueue")> like IPacketQueue {
            packetCapacity = default(1000);
            @display("p=200,180");
        }
    connections:
        upperLayerIn --> egressTC.in;
        egressTC.out --> queue.in;
        ingressTC.out --> upperLayerOut;
}

//
// The base of their MACs.
//
simple DatagramMac
{
    parameters:
        @display("i=block/rxtx");
        @signal[packetReceivedFromUpper](type=inet::Packet);
        @signal[packetSentToLower](type=inet::Packet);
        @signal[packetSentToUpper](type=inet::Packet);
        @signal[packetDropped](type=inet::Packet);
        @statistic[txPk](title="datagrams sent"; source=packetSentToLower; record=count,"sum(packetBytes)");
        @statistic[passedUpPk](title="datagrams received"; source=packetSentToUpper; record=count,"sum(packetBytes)");
        @statistic[packetDropped](title="datagrams dropped for bit errors"; record=count);
    gates:
        input upperLayerIn;
        output upperLayerOut;
}
