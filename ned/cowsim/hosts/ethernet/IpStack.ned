package cowsim.hosts.ethernet;

import cowsim.contract.IMessageTransport;

//
// The costs of sockets on TCP/IP: longer headers, a copy at each end, a 64 KB
// window, an acknowledgement for every second segment, and more CPU time for each
// call and packet. The times are assumed, and there is no congestion control.
//
module IpStack extends EthernetStack like IMessageTransport
{
    parameters:
        protocol.headerBytes = default(52B);
        protocol.window = default(45);
        protocol.acknowledgeEvery = default(2);
        protocol.acknowledgeDelay = default(40ms);
        protocol.resendTimeout = default(200ms);
        protocol.sendCopies = default(1);
        protocol.receiveCopies = default(1);
        protocol.extraCallCost = default(4us);
        protocol.extraPacketCost = default(2us);
}
