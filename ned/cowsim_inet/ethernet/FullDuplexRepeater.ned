package cowsim_inet.ethernet;

import inet.linklayer.ethernet.EthernetInterface;
import inet.networklayer.common.InterfaceTable;

//
// A Gigabit full-duplex repeater, or buffered distributor. Its links are full
// duplex and nothing collides, but as in a hub every frame goes to every other
// port, and all ports share one link's worth of bandwidth.
//
module FullDuplexRepeater
{
    parameters:
        @networkNode;
        @display("i=device/hub");
        eth[*].interfaceTableModule = absPath(".interfaceTable");
        eth[*].mac.promiscuous = true;
    gates:
        inout ethg[];
    submodules:
        interfaceTable: InterfaceTable {
            @display("p=60,60;is=s");
        }
        bus: RepeaterBus {
            @display("p=250,60");
        }
        eth[sizeof(ethg)]: EthernetInterface {
            @display("p=150,180,row,100");
        }
    connections:
        for i=0..sizeof(ethg)-1 {
            ethg[i] <--> eth[i].phys;
            eth[i].upperLayerOut --> bus.in++;
            bus.out++ --> eth[i].upperLayerIn;
        }
}

//
// A FIFO for each input, served round robin, one whole frame at a time. A filling
// FIFO stops its sender with an IEEE 802.3x PAUSE frame.
//
simple RepeaterBus
{
    parameters:
        @display("i=block/join");
        double bitrate @unit(bps) = default(1Gbps); // shared by all ports
        int fifoSize @unit(B) = default(16KiB); // of each input (assumed)
        int pauseMark @unit(B) = default(8KiB); // above it the sender is paused; leave room for four frames
        int resumeMark @unit(B) = default(4KiB); // at or below it the sender may go on
        @signal[pauseSent](type=long);
        @signal[packetDropped](type=inet::Packet);
        @statistic[pauseSent](title="times a sender was paused"; record=count,vector?; interpolationmode=none);
        @statistic[packetDropped](title="frames lost to a full FIFO"; record=count);
    gates:
        input in[];
        output out[];
}
