package cowsim.contract;

//
// A switch of any fabric. It is, or holds, a cowsim::SwitchNode.
//
moduleinterface ISwitch
{
    gates:
        inout port[];
}
