package cowsim.contract;

//
// Numbers the hosts and finds their routes (C++: cowsim::HostDirectory).
//
moduleinterface IMapper
{
}
