package cowsim.contract;

//
// An ordinary OMNeT++ module as a host's application. It sends cPackets on `out`,
// each with a message parameter or an integer field `destination`, the number of
// a host. They arrive on that host's `in`, with `source` filled in likewise.
//
moduleinterface IPacketApp
{
    gates:
        input in;
        output out;
}
