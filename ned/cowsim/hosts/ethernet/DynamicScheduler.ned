package cowsim.hosts.ethernet;

import cowsim.contract.ILinkScheduler;
import cowsim.contract.Model;

//
// Gives a frame to the link that would be done with it first, going by the
// speed of each NIC and by what waits in it.
//
simple DynamicScheduler extends Model like ILinkScheduler
{
    parameters:
        @model(DynamicScheduler);
        @display("i=block/dispatch");
}
