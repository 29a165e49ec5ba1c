package cowsim.stats;

import cowsim.contract.IMonitor;

//
// Measures a finite workload, such as a trace or a pulse, from its first cycle
// until everything is delivered.
//
simple DrainMonitor extends Monitor like IMonitor
{
    parameters:
        messages = default(0);
        warmupFactor = default(0);
        backlogLimit = default(0);
}
