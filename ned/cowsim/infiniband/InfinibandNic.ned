package cowsim.infiniband;

import cowsim.contract.INic;
import cowsim.contract.Model;

//
// A channel adapter. It cuts the messages of the sibling `source` into packets,
// with routes from the sibling `selector`. A packet in transit goes first once it
// is ready, and the room for such packets is unlimited.
//
simple InfinibandNic extends Model like INic
{
    parameters:
        @model(InfinibandNic);
        @display("i=block/ifcard");
        double itbDelay @unit(s) = default(475ns); // from the head of an in-transit packet until it may leave; Myrinet's, from Flich et al.
        double slowdown = default(1); // multiplies itbDelay
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @signal[poolOccupancy](type=double);
        @statistic[linkUse](title="share of time in which the host sent"; record=max,mean?,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of time in which the host had a packet but no credits"; record=max,mean?,vector?; interpolationmode=none);
        @statistic[poolOccupancy](title="in-transit pool occupancy"; unit=B; record=max,timeavg,vector?; interpolationmode=sample-hold);
    gates:
        inout port[];
}
