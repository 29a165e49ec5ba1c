package cowsim.contract;

//
// Chooses among the inputs that wait for a free output (C++: cowsim::Arbiter).
//
moduleinterface IArbiter
{
}
