package cowsim.hosts;

import cowsim.contract.IMessageTransport;

//
// Hands each message to the fabric whole, at no cost to either host. On Ethernet
// it hands over frames, so that only a dropped frame is sent again.
//
simple IdealTransport extends Card like IMessageTransport
{
    parameters:
        @model(IdealTransport);
        @display("i=block/layer");
}
