package cowsim.myrinet;

import cowsim.contract.ModelChannel;

//
// A pipelined cable. Flits and STOP/GO symbols take its delay, rounded up to
// whole cycles.
//
channel Cable extends ModelChannel
{
    parameters:
        double length @unit(m) = default(10m); // of the cable
        double delayPerMetre @unit(s) = default(4.92ns); // signal propagation
        double gbps = default(0); // data rate; 0 leaves it to the fabric. Myrinet has one rate, set by `cycle`
        delay = default(this.delayPerMetre * (this.length / 1m));
}
