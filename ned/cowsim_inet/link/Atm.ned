package cowsim_inet.link;

import inet.linklayer.contract.IWiredInterface;
import ned.DatarateChannel;

//
// An ATM card for classical IP. Connect it to another or to an ~AtmSwitch.
//
module AtmInterface extends DatagramInterface like IWiredInterface
{
    parameters:
        mtu = default(9180B);
    gates:
        inout phys;
    submodules:
        mac: AtmMac {
            @display("p=300,280");
        }
    connections:
        queue.out --> mac.upperLayerIn;
        mac.upperLayerOut --> ingressTC.in;
        mac.phys <--> phys;
}

//
// AAL5: adds 8 bytes of LLC/SNAP and 8 of trailer to a datagram, pads it to a
// multiple of 48 bytes, and sends it in 53-byte cells.
//
simple AtmMac extends DatagramMac
{
    parameters:
        @class(AtmMac);
    gates:
        inout phys;
}

//
// An output-buffered cell switch with a permanent circuit between every two of
// its hosts. Cells go on before their PDU is complete. PDUs for one output take
// turns whole, and none is dropped.
//
simple AtmSwitch
{
    parameters:
        @networkNode;
        @display("i=device/switch");
        double latency @unit(s) = default(10us); // of a cell, once it is in (assumed)
    gates:
        inout port[];
}

//
// OC-3c. SONET overhead takes 10 of every 270 columns of its 155.52 Mb/s.
//
channel Oc3 extends DatarateChannel
{
    double length @unit(m) = default(10m); // of the fibre
    datarate = 149.76Mbps;
    delay = default(5ns * (length / 1m));
}
