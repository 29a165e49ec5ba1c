package cowsim.contract;

//
// Carries whole messages between hosts (C++: cowsim::MessageTransport).
//
moduleinterface IMessageTransport
{
}
