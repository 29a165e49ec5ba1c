package cowsim.contract;

//
// Holds the routing algorithms that the mapper can ask for, each under its name.
//
moduleinterface IRouteTables
{
}
