package cowsim.myrinet;

import cowsim.contract.IArbiter;
import cowsim.contract.Model;

//
// Each output serves the first waiting input after its last winner.
//
simple RoundRobinArbiter extends Model like IArbiter
{
    parameters:
        @model(RoundRobinArbiter);
        @display("i=block/wheelbarrow");
}
