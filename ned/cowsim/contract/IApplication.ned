package cowsim.contract;

//
// A process that uses its host's message transport (C++: cowsim::Application).
//
moduleinterface IApplication
{
    parameters:
        int process; // its number on its host
}
