package cowsim.hosts;

import cowsim.contract.Model;

//
// The base of the transports whose hardware makes delivery reliable. Without a
// cable on its `port`, a card sends through its host's packet port into the
// fabric. There it puts packets back in order and resends those that are
// dropped. Its acknowledgements cost nothing.
//
// Scalar, on a fabric: packetsResent.
//
simple Card extends Model
{
    parameters:
        int address = default(-1); // the host's number; a fabric numbers its hosts itself
        double resendDelay @unit(s) = default(100us); // from the drop of a packet until it is queued again (assumed)
    gates:
        inout port[];
}
