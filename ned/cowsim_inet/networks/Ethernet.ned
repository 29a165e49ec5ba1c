package cowsim_inet.networks;

import cowsim_inet.ethernet.FullDuplexRepeater;
import cowsim_inet.host.Pc;
import inet.node.ethernet.EthernetHub;
import inet.node.ethernet.EthernetLink;
import inet.node.ethernet.EthernetSwitch;

//
// The base of the Ethernet wirings.
//
module EthernetLan extends Lan
{
    parameters:
        double bitrate @unit(bps); // of every link: 10Mbps, 100Mbps or 1Gbps
    submodules:
        pc[pcs]: Pc {
            @display("p=160,200,row,200");
        }
}

//
// Pairs of PCs, each on a full-duplex crossover cable.
//
network BackToBack extends EthernetLan
{
    connections:
        for i=0..int(pcs / 2)-1 {
            pc[2 * i].ethg++ <--> EthernetLink { datarate = parent.bitrate; } <--> pc[2 * i + 1].ethg++;
        }
}

//
// One half-duplex collision domain.
//
network Hub extends EthernetLan
{
    parameters:
        pc[*].eth[*].duplexMode = false;
    submodules:
        hub: EthernetHub {
            @display("p=260,70");
        }
    connections:
        for i=0..pcs-1 {
            pc[i].ethg++ <--> EthernetLink { datarate = parent.bitrate; } <--> hub.ethg++;
        }
}

//
// A store-and-forward switch, with full-duplex links by default.
//
network Switched extends EthernetLan
{
    submodules:
        switch: EthernetSwitch {
            ieee8021r.typename = default(""); // a feature that INET may be built without
            @display("p=260,70");
        }
    connections:
        for i=0..pcs-1 {
            pc[i].ethg++ <--> EthernetLink { datarate = parent.bitrate; } <--> switch.ethg++;
        }
}

//
// A Gigabit full-duplex repeater.
//
network Repeated extends EthernetLan
{
    parameters:
        bitrate = default(1Gbps);
    submodules:
        repeater: FullDuplexRepeater {
            bus.bitrate = default(parent.bitrate);
            @display("p=260,70");
        }
    connections:
        for i=0..pcs-1 {
            pc[i].ethg++ <--> EthernetLink { datarate = parent.bitrate; } <--> repeater.ethg++;
        }
}
