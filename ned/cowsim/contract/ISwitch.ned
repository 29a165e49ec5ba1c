package cowsim.contract;

//
// A Myrinet switch.
//
moduleinterface ISwitch
{
    gates:
        inout port[];
}
