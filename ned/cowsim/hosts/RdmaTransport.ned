package cowsim.hosts;

import cowsim.contract.IMessageTransport;

//
// A message library on an adapter that moves whole messages by itself, as in
// today's clusters. Each end makes one call. A small message is copied at both
// ends; for a large one, the sender's memory is registered instead.
//
simple RdmaTransport extends Card like IMessageTransport
{
    parameters:
        @model(RdmaTransport);
        @display("i=block/layer");
        double latency @unit(s) = default(0s); // of both adapters and their buses; it takes no CPU time
        int copyLimit @unit(B) = default(8192B); // the largest message that is copied
        double registrationCost @unit(s) = default(0s); // CPU time of the sender for a larger one
}
