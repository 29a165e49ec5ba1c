package cowsim.hosts;

import cowsim.contract.IMessageTransport;

//
// A NIC in the manner of Quadrics Elan4, on a cable or a fabric. A get is a
// request to the remote NIC, which reads its host's memory over the bus and sends the
// data back. A message is a put. Short operations need no DMA, and a short put
// carries its data in the command. Any number may be in flight; they queue for
// the reads of the NIC that has the data.
//
// Scalar: dmaSetups.
//
simple ElanNic extends Card like IMessageTransport
{
    parameters:
        @model(ElanNic);
        @display("i=block/ifcard");
        double datarate @unit(bps) = default(10.4Gbps); // of the link: 1.3 GB/s. On a fabric, 0bps leaves the pace to its link
        int headerBytes @unit(B) = default(32B); // of a packet, and of a command (assumed)
        int shortLimit @unit(B) = default(64B); // the longest operation without a DMA (assumed)
        int dmaBlock @unit(B) = default(2KiB); // a DMA reads and sends this much at a time (assumed)
        double latency @unit(s) = default(91.2ns); // of a packet through the NIC, in or out (fitted)
        double dmaSetupTime @unit(s) = default(1us); // the DMA engine sets up one transfer at a time (assumed)
        double readLatency @unit(s) = default(1.48us); // from asking for a read of host memory to its data (fitted)
        int readsInFlight = default(2); // reads of host memory that may be outstanding (chosen; see docs/hosts-elan4.md)
}
