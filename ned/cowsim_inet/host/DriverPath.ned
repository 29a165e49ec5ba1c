package cowsim_inet.host;

import inet.queueing.contract.ITrafficConditioner;

//
// The base of the two paths between IP and a card, which charge each packet to
// the host's ~cowsim.hosts.HostResources. They fit the `egressTC` and `ingressTC`
// slots of a network interface.
//
simple DriverPath
{
    parameters:
        @display("i=block/process");
        string resourcesModule = default("^.^.resources"); // the path of the HostResources
    gates:
        input in;
        output out;
}

//
// A copy and the cost of sending a packet on the core, then the bus.
//
simple SendPath extends DriverPath like ITrafficConditioner
{
    parameters:
        @class(SendPath);
}

//
// The bus, then an interrupt, the cost of receiving a packet and a copy on the
// core.
//
simple ReceivePath extends DriverPath like ITrafficConditioner
{
    parameters:
        @class(ReceivePath);
        double interruptDelay @unit(s) = default(0s); // from a packet to its interrupt, which also serves those that arrive meanwhile
}
