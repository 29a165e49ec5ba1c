package cowsim.contract;

//
// A host's interface to a fabric (C++: cowsim::Endpoint).
//
moduleinterface INic
{
    gates:
        inout port[];
}
