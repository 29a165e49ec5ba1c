package cowsim.contract;

//
// Stores in-transit packets and says when they may leave (C++: cowsim::Firmware).
//
moduleinterface IFirmware
{
}
