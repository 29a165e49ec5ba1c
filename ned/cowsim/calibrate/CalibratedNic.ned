package cowsim.calibrate;

import cowsim.contract.Model;

//
// Sends one message after another, in packets. A packet is on the link while
// the host still feeds it, so the slower of the two sets the pace.
//
// Scalar: packetsSent.
//
simple CalibratedNic extends Model
{
    parameters:
        @model(CalibratedNic);
        @display("i=block/ifcard");
        int address; // the host's number
        double datarate @unit(bps); // of the link, in payload
        int mtu @unit(B) = default(4096B); // the payload of a full packet (assumed)
    gates:
        inout port[];
}
