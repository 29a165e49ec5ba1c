package cowsim.calibrate;

import cowsim.hosts.Card;

//
// Sends one message after another, in packets. A packet is on the link while
// the host still feeds it, so the slower of the two sets the pace.
//
// Scalar: packetsSent.
//
simple CalibratedNic extends Card
{
    parameters:
        @model(CalibratedNic);
        @display("i=block/ifcard");
        double datarate @unit(bps); // of the link, in payload. On a fabric, 0bps leaves the pace to its link
        int mtu @unit(B) = default(4096B); // the payload of a full packet (assumed)
}
