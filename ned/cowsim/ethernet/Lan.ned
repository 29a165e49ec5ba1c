package cowsim.ethernet;

import cowsim.contract.Model;

//
// What the switches and NICs of one Ethernet agree on. A network has one, named
// `subnet`.
//
// Scalars, of the whole run: framesDelivered, framesDropped, pausesSent.
//
simple Lan extends Model
{
    parameters:
        @model(Lan);
        @display("i=misc/cloud");
        double gbps = default(100); // of the cables that have no rate of their own
        int mtu @unit(B) = default(1500B); // the payload of a full frame
        int headerBytes @unit(B) = 38B; // of each frame on a link, with preamble and gap; for the bounds of ~RouteSurvey
        bool pause = default(false); // a buffer that is nearly full stops its sender, so nothing is dropped
}
