package cowsim.myrinet;

import cowsim.contract.INic;
import cowsim.contract.Model;

//
// The link interface of a Myrinet card. An idle port takes an in-transit packet
// from the sibling `firmware`, or else a message of the sibling `source` with a
// route from the sibling `selector`. A NIC never says STOP.
//
simple Nic extends Model like INic
{
    parameters:
        @model(Nic);
        @display("i=block/ifcard");
        int trailerBytes @unit(B) = default(3B); // type and CRC
        bool delayFromCreation = default(false); // the injection delay that a contention detector sees includes the wait in the source queue
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @statistic[linkUse](title="share of cycles in which the host sent a flit"; record=max,mean?,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of cycles in which the host was stopped"; record=max,mean?,vector?; interpolationmode=none);
    gates:
        inout port[];
}
