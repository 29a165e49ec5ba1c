package cowsim_inet.host;

import cowsim.hosts.HostResources;
import cowsim_inet.link.AtmInterface;
import cowsim_inet.link.FddiInterface;
import cowsim_inet.link.MyrinetInterface;
import inet.node.inet.StandardHost;

//
// INET's StandardHost with NetPIPE, and with a core and a bus that every packet
// costs time on. As it stands it takes Ethernet cables on `ethg`.
//
module Pc extends StandardHost
{
    parameters:
        int mtu @unit(B) = default(1500B); // the largest IP datagram
        int segmentSize = int(this.mtu / 1B) - 40; // TCP's MSS in bytes
        int window @unit(B) = default(65535B); // TCP's receive window, before it is rounded down to whole segments
        hasUdp = default(false);
        numApps = default(1);
        app[*].typename = default("TcpNetPipeApp");
        tcp.typename = default("Tcp");
        tcp.tcpAlgorithmClass = default("cowsim::inet_ext::PingPongReno");
        tcp.mss = default(this.segmentSize);
        // INET's sender would fill the rest of the window with a small segment.
        tcp.advertisedWindow = default(max(1, int(this.window / 1B / this.segmentSize)) * this.segmentSize);
        tcp.windowScalingSupport = default(this.window > 65535B);
        tcp.delayedAcksEnabled = default(true);
        tcp.nagleEnabled = default(false);
        ipv4.arp.typename = default("GlobalArp");
        eth[*].mac.mtu = default(this.mtu);
        *.egressTC.typename = default("SendPath");
        *.ingressTC.typename = default("ReceivePath");
        @signal[numRtos]; // from TCP's connections
        @statistic[retransmissionTimeout](title="TCP retransmission timeouts"; source=numRtos; record=count,vector?; interpolationmode=none);
    submodules:
        resources: HostResources {
            @display("p=125,560;is=s");
        }
}

//
// A ~Pc with an FDDI card.
//
module FddiPc extends Pc
{
    parameters:
        mtu = default(4352B);
    gates:
        inout fibre;
    submodules:
        fddi: FddiInterface {
            mtu = parent.mtu;
            @display("p=750,1000");
        }
    connections:
        li.out++ --> fddi.upperLayerIn;
        fddi.upperLayerOut --> li.in++;
        fddi.phys <--> fibre;
}

//
// A ~Pc with an ATM card.
//
module AtmPc extends Pc
{
    parameters:
        mtu = default(9180B);
    gates:
        inout fibre;
    submodules:
        atm: AtmInterface {
            mtu = parent.mtu;
            @display("p=750,1000");
        }
    connections:
        li.out++ --> atm.upperLayerIn;
        atm.upperLayerOut --> li.in++;
        atm.phys <--> fibre;
}

//
// A ~Pc whose card is a host of a Myrinet fabric; set `myrinet.mac.sourceModule`.
//
module MyrinetPc extends Pc
{
    parameters:
        mtu = default(9000B); // assumed: Myrinet itself sets no limit
    submodules:
        myrinet: MyrinetInterface {
            mtu = parent.mtu;
            @display("p=750,1000");
        }
    connections:
        li.out++ --> myrinet.upperLayerIn;
        myrinet.upperLayerOut --> li.in++;
}
