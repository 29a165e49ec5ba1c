package cowsim.contract;

//
// Chooses the route of each of a host's own messages (C++: cowsim::PathSelector).
//
moduleinterface IPathSelector
{
}
