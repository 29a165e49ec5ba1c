package cowsim.contract;

//
// A host of any fabric. It holds one ~INic.
//
moduleinterface IHost
{
    gates:
        inout port[];
}
