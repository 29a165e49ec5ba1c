package cowsim.contract;

//
// A host's source queue (C++: cowsim::TrafficSource).
//
moduleinterface ITrafficSource
{
}
