package cowsim.contract;

//
// The data path of a ~Switch (C++: cowsim::Crossbar or a subclass).
//
moduleinterface ICrossbar
{
    gates:
        inout port[];
}
