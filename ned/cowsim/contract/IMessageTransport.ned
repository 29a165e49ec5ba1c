package cowsim.contract;

//
// A protocol with its NICs, which carries whole messages between hosts. It is,
// or holds, a cowsim::MessageTransport, and uses its sibling `resources`.
//
moduleinterface IMessageTransport
{
    parameters:
        int address; // the host's number
    gates:
        inout port[];
}
