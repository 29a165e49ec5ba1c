package cowsim.hosts;

import cowsim.contract.IMessageTransport;

//
// User-level messages on any fabric, in the manner of Myrinet's GM: one call at each
// end, and each packet crosses the bus by DMA, with no copy and no interrupt.
// It uses its siblings `resources` and `source`, a QueueSource.
//
simple MyrinetTransport extends Card like IMessageTransport
{
    parameters:
        @model(MyrinetTransport);
        @display("i=block/layer");
        int mtu @unit(B) = default(4096B); // the payload of a full packet (assumed)
        int headerBytes @unit(B) = default(16B); // in each packet, besides route, type and CRC (assumed)
        int sendBuffers = default(2); // packets that may wait in the NIC for the wire (assumed)
}
