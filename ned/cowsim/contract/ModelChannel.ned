package cowsim.contract;

//
// The base of the channels between models: a ned.DelayChannel without its
// statistics. Those would count symbols rather than flits, and cannot be
// recorded as vectors, because a model hands a message over before it leaves.
//
channel ModelChannel
{
    parameters:
        @class(cDelayChannel);
        @signal[messageSent](type=omnetpp::cMessage);
        @signal[messageDiscarded](type=omnetpp::cMessage);
        bool disabled = false; // the class asks for it; the mapper's parameters model failures
        double delay @unit(s) = default(0s); // rounded up to whole cycles
}
