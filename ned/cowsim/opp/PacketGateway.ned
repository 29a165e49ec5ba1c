package cowsim.opp;

//
// Carries the cPackets of an ~IPacketApp over the host's fabric, at their byte
// length. It resends nothing that the fabric drops. It needs OMNeT++.
//
simple PacketGateway
{
    parameters:
        @class(cowsim::opp::PacketGateway);
        @display("i=block/rxtx");
        string sourceModule = default("^.source"); // the host's ~QueueSource
        @signal[packetSent](type=omnetpp::cPacket);
        @signal[packetReceived](type=omnetpp::cPacket);
        @signal[packetDropped](type=omnetpp::cPacket);
        @statistic[packetSent](title="packets sent"; record=count,"sum(packetBytes)"; interpolationmode=none);
        @statistic[packetReceived](title="packets received"; record=count,"sum(packetBytes)"; interpolationmode=none);
        @statistic[packetDropped](title="packets of this host that the fabric dropped"; record=count; interpolationmode=none);
    gates:
        input in;
        output out;
}
