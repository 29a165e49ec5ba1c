package cowsim.hosts.ethernet;

import cowsim.contract.IMessageTransport;

//
// A lean protocol in the manner of GAMMA: it sends from user memory, and the
// interrupt handler copies each frame into place. The figures are assumed.
//
module GammaStack extends EthernetStack like IMessageTransport
{
    parameters:
        protocol.headerBytes = default(20B);
        protocol.window = default(64);
        protocol.acknowledgeEvery = default(32);
        protocol.sendCopies = default(0);
        protocol.receiveCopies = default(1);
}
