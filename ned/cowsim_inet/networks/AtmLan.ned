package cowsim_inet.networks;

import cowsim_inet.host.AtmPc;
import cowsim_inet.link.AtmSwitch;
import cowsim_inet.link.Oc3;

//
// PCs on OC-3 links to one ATM switch.
//
network AtmLan extends Lan
{
    submodules:
        pc[pcs]: AtmPc {
            @display("p=160,200,row,200");
        }
        switch: AtmSwitch {
            @display("p=260,70");
        }
    connections:
        for i=0..pcs-1 {
            pc[i].fibre <--> Oc3 <--> switch.port++;
        }
}
