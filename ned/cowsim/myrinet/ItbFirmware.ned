package cowsim.myrinet;

import cowsim.contract.IFirmware;
import cowsim.contract.Model;

//
// The in-transit buffer firmware of Flich et al. A packet that fits in the pool
// may leave Td + Tr after its marker arrives. One that does not goes through
// host memory, and is counted: a NIC that could stall its link would let
// packets deadlock through it. In-transit packets leave in order, and before
// the host's own.
//
simple ItbFirmware extends Model like IFirmware
{
    parameters:
        @model(ItbFirmware);
        @display("i=block/buffer");
        double detectionDelay @unit(s) = default(275ns); // Td: recognising an in-transit packet
        double reinjectionDelay @unit(s) = default(200ns); // Tr: programming the send DMA
        double slowdown = default(1); // multiplies Td + Tr
        int poolSize @unit(B) = default(512KiB); // for in-transit packets
        double overflowDelay @unit(s) = default(2us); // from the tail's arrival, through host memory (assumed)
        @signal[poolOccupancy](type=double);
        @statistic[poolOccupancy](title="in-transit pool occupancy"; unit=B; record=max,timeavg,vector?; interpolationmode=sample-hold);
}
