package cowsim.calibrate;

import cowsim.contract.Model;

//
// What a host pays for the messages from one size up to the next protocol's.
//
simple CalibratedProtocol extends Model
{
    parameters:
        @model(CalibratedProtocol);
        @display("i=block/cogwheel");
        int fromSize @unit(B) = default(0B); // 0 in the first protocol, and rising from one to the next
        double overhead @unit(s) = default(0s); // CPU time of a message, at the sender and again at the receiver
        double byteTime @unit(s) = default(0s); // CPU time in which the sender feeds a byte to the link
}
