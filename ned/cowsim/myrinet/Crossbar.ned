package cowsim.myrinet;

import cowsim.contract.ICrossbar;
import cowsim.contract.Model;

//
// The data path of a wormhole switch: a slack buffer with STOP/GO flow control
// on each input, and a crossbar. It asks its sibling `arbiter` which waiting
// input gets a free output.
//
simple Crossbar extends Model like ICrossbar
{
    parameters:
        @model(Crossbar);
        @display("i=block/switch");
        double routingDelay @unit(s) = default(150ns); // from the grant of an output to its first flit
        int stopMark @unit(B) = default(56B); // a buffer that holds more says STOP
        int goMark @unit(B) = default(40B); // a buffer that said STOP and holds less says GO
        int slackBuffer @unit(B) = default(0B); // 0 sizes each buffer for its cable, and at least minimumSlackBuffer
        int minimumSlackBuffer @unit(B) = default(80B); // the size of a buffer on a short cable
        bool recordPorts = default(false); // also record the scalars linkUse[p] and timeStopped[p] for each port
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @statistic[linkUse](title="share of cycles in which an output sent a flit"; record=mean,max,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of cycles in which an output was stopped"; record=mean,max,vector?; interpolationmode=none);
    gates:
        inout port[];
}
