package cowsim.hosts.ethernet;

import cowsim.contract.ILinkScheduler;
import cowsim.contract.Model;

//
// Gives each link a frame in turn.
//
simple RoundRobinScheduler extends Model like ILinkScheduler
{
    parameters:
        @model(RoundRobinScheduler);
        @display("i=block/dispatch");
}
