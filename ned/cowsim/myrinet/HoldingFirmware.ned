package cowsim.myrinet;

import cowsim.contract.IFirmware;

//
// An ~ItbFirmware whose pools stay bounded in overload. A NIC in which in-transit
// packets pile up asks for a hold, in one byte of the type field of what it sends.
// Each NIC that sees the byte passes it on, and until the hold ends sends only a
// trickle of its own packets. A small share of them always goes before in-transit
// ones, so that no host starves.
// The values are fitted on the networks random:N:101 to 103.
//
simple HoldingFirmware extends ItbFirmware like IFirmware
{
    parameters:
        @model(HoldingFirmware);
        int pilePackets = default(32); // so many waiting for one port are a pile,
        double pileDelay @unit(s) = default(250us); // if the first has been ready this long
        double holdTime @unit(s) = default(400us); // how long a hold lasts once no pile renews it
        int trickle = default(32); // during a hold, a host's own packets take one part in this many of its link's time
        int ownShare = default(8); // up to one part in this many of its link's time, a host's own packets go first
}
