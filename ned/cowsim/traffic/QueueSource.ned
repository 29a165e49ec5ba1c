package cowsim.traffic;

import cowsim.contract.ITrafficSource;
import cowsim.contract.Model;

//
// The queue through which an application or a protocol stack uses the NIC.
//
simple QueueSource extends Model like ITrafficSource
{
    parameters:
        @model(QueueSource);
        @display("i=block/queue");
}
