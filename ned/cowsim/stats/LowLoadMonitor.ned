package cowsim.stats;

import cowsim.contract.IMonitor;

//
// Measures the hosts' routing at "low load": a share of UD's saturation on the
// same network and traffic, which the same run finds first.
//
simple LowLoadMonitor extends SaturationSearch like IMonitor
{
    parameters:
        searchBaseline = default(true);
        pointShare = default(0.2);
}
