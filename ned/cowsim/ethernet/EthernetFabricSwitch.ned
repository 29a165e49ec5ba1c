package cowsim.ethernet;

import cowsim.contract.ISwitch;
import cowsim.contract.Model;

//
// A store-and-forward switch that follows the mapper's routes. A frame takes room
// in the buffer of its input until it has left, and each output sends its frames
// in the order of their arrival. A full buffer drops; with the ~Lan's `pause`, it
// stops its sender in time.
//
// Scalar: peakBuffer (B), the most that one input held.
//
simple EthernetFabricSwitch extends Model like ISwitch
{
    parameters:
        @model(EthernetFabricSwitch);
        @networkNode;
        @display("i=device/switch");
        double routingDelay @unit(s) = default(1us); // from a frame's last bit until it may leave (assumed)
        int portBuffer @unit(B) = default(512KiB); // of each input (assumed)
        bool recordPorts = default(false); // also record the scalars linkUse[p] and timeStopped[p] for each port
        @signal[drops](type=double); // the input, for each frame that is dropped
        @signal[pauses](type=double); // the input, for each PAUSE that is sent
        @signal[linkUse](type=double); // once for each connected port, at the end
        @signal[timeStopped](type=double); // likewise
        @statistic[drops](title="frames dropped"; record=count,vector?; interpolationmode=none);
        @statistic[pauses](title="PAUSE frames sent"; record=count,vector?; interpolationmode=none);
        @statistic[linkUse](title="share of time in which an output sent"; record=mean,max,vector?; interpolationmode=none);
        @statistic[timeStopped](title="share of time in which an output was paused"; record=mean,max,vector?; interpolationmode=none);
    gates:
        inout port[];
}
