package cowsim.ethernet;

import cowsim.contract.INic;
import cowsim.contract.Model;

//
// A host's ports on switched Ethernet. A free port takes the oldest message of
// the sibling `source`, and cuts it into frames. A message that lacks a frame is
// lost. The endpoint obeys PAUSE, and never sends one.
//
simple EthernetEndpoint extends Model like INic
{
    parameters:
        @model(EthernetEndpoint);
        @display("i=block/ifcard");
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @statistic[linkUse](title="share of time in which the host sent"; record=max,mean?,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of time in which the host was paused"; record=max,mean?,vector?; interpolationmode=none);
    gates:
        inout port[];
}
