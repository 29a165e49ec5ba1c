package cowsim.contract;

//
// Spreads a connection's frames over several links (C++: cowsim::LinkScheduler).
//
moduleinterface ILinkScheduler
{
}
