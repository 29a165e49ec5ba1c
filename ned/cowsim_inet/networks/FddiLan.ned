package cowsim_inet.networks;

import cowsim_inet.host.FddiPc;
import cowsim_inet.link.FddiLobe;
import cowsim_inet.link.FddiRing;

//
// PCs on one FDDI ring.
//
network FddiLan extends Lan
{
    submodules:
        pc[pcs]: FddiPc {
            @display("p=160,200,row,200");
        }
        ring: FddiRing {
            @display("p=260,70");
        }
    connections:
        for i=0..pcs-1 {
            pc[i].fibre <--> FddiLobe <--> ring.port++;
        }
}
