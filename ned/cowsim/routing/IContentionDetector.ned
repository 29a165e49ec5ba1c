package cowsim.routing;

//
// Judges from what one NIC sees whether the network is congested (C++: cowsim::Detector).
//
moduleinterface IContentionDetector
{
}
