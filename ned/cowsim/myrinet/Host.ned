package cowsim.myrinet;

import cowsim.contract.IFirmware;
import cowsim.contract.IHost;
import cowsim.contract.INic;
import cowsim.contract.IPathSelector;
import cowsim.contract.ITrafficSource;

//
// A workstation with a Myrinet card, or with another fabric's `nic` and no `firmware`.
// The mapper numbers the hosts of a network in the order of their declaration.
//
module Host like IHost
{
    parameters:
        @networkNode;
        @display("i=device/pc;is=s");
        string routing = default("UD"); // the NED type of the path selector: UD, UD_ITB, UD_ITB_DET, ...
        firmware.slowdown = default(routing == "UD_ITB_5x" ? 5 : 1);
        nic.slowdown = default(routing == "UD_ITB_5x" ? 5 : 1);
    gates:
        inout port[];
    submodules:
        source: <default("SyntheticSource")> like ITrafficSource {
            @display("p=180,50");
        }
        selector: <default(routing)> like IPathSelector {
            @display("p=60,150");
        }
        firmware: <default(routing == "UD_ITB_STAGED" ? "HoldingFirmware" : "ItbFirmware")> like IFirmware if typename != "" {
            @display("p=300,150");
        }
        nic: <default("Nic")> like INic {
            parameters:
                @display("p=180,150");
            gates:
                port[sizeof(parent.port)];
        }
    connections allowunconnected:
        for i=0..sizeof(port)-1 {
            port[i] <--> nic.port[i];
        }
}
