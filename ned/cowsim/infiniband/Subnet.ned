package cowsim.infiniband;

import cowsim.contract.Model;

//
// What all the switches and NICs of an InfiniBand network agree on. It has no events.
//
// Scalars: `dataLanes`, and the `packetsDelivered` and `packetsDropped` of the whole run.
//
simple Subnet extends Model
{
    parameters:
        @model(Subnet);
        @display("i=block/cogwheel");
        double gbps = default(100); // data rate, after encoding, of a cable that has none of its own
        int lanes = default(0); // that share each input's buffer; 0 for the routes' highest lane + 1
        int mtu @unit(B) = default(4096B); // largest payload of a packet
        int headerBytes @unit(B) = default(26B); // headers and checksums of a packet: LRH, BTH, ICRC and VCRC
        int creditBlock @unit(B) = default(64B); // what one credit stands for
        bool sendEveryCredit = default(false); // as a message, even if nobody waits for it: the same results, slower. Always so in Qtenv
}
