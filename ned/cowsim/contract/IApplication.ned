package cowsim.contract;

//
// A process that uses its host's message transport (C++: cowsim::Application).
//
moduleinterface IApplication
{
}
