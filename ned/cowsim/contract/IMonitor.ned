package cowsim.contract;

//
// Measures the whole network and ends the run (C++: cowsim::Monitor).
//
moduleinterface IMonitor
{
}
