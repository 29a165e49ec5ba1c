package cowsim.routing;

//
// Computes one route table for the whole network (C++: cowsim::RoutingAlgorithm).
//
moduleinterface IRoutingAlgorithm
{
}
