package cowsim.calibrate;

import cowsim.contract.IMessageTransport;

//
// A message library and its NIC, on a cable or a fabric, with the constants that
// `cowsim calibrate` fits to a benchmark. The size of a message chooses its
// protocol, as it chooses between inline, eager and rendezvous sends in MPI.
//
module CalibratedStack like IMessageTransport
{
    parameters:
        @display("i=block/layer");
        int address; // the host's number
        int protocols = default(1); // one more than the switch points
    gates:
        inout port[];
    submodules:
        protocol[protocols]: CalibratedProtocol {
            @display("p=60,50,row,90");
        }
        nic: CalibratedNic {
            parameters:
                @display("p=60,150");
                address = parent.address;
            gates:
                port[sizeof(parent.port)];
        }
    connections:
        for i=0..sizeof(port)-1 {
            port[i] <--> nic.port[i];
        }
}
