package cowsim_inet.ethernet;

import inet.linklayer.contract.IEtherMac;
import inet.linklayer.ethernet.basic.EthernetCsmaMac;

//
// INET's CSMA/CD MAC for a link whose ends may disagree on `duplexMode`; use it
// at both. The half-duplex end gives up a frame that collides after the slot
// time, and loses whatever arrives during a collision. The full-duplex end never
// defers, and discards the fragments.
//
module FixedDuplexMac extends EthernetCsmaMac like IEtherMac
{
    parameters:
        @class(FixedDuplexMac);
        @signal[lateCollision](type=long);
        @signal[fragment](type=long); // its length in bytes
        @statistic[lateCollision](title="late collisions"; record=count,vector?; interpolationmode=none);
        @statistic[fragment](title="damaged frames received"; record=count,vector?; interpolationmode=none);
}
