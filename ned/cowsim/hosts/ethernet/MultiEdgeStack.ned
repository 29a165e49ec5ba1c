package cowsim.hosts.ethernet;

import cowsim.contract.IMessageTransport;

//
// A protocol in the manner of MultiEdge, in its base form: interrupts, and a copy
// at each end. It has jumbo frames, and one core does its work in both
// directions. The figures are assumed.
//
module MultiEdgeStack extends EthernetStack like IMessageTransport
{
    parameters:
        protocol.mtu = default(9000B);
        protocol.headerBytes = default(32B);
        protocol.window = default(256);
        protocol.acknowledgeEvery = default(32);
        protocol.sendCopies = default(1);
        protocol.receiveCopies = default(1);
        protocol.core = default(1);
}
