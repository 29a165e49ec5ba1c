package cowsim.networks;

import cowsim.apps.ParallelJob;
import cowsim.apps.LogGops;

//
// A job without a network: the baseline that has no contention. Two modules
// stand for any number of ranks.
//
network LogGopsMachine
{
    submodules:
        job: ParallelJob {
            @display("p=70,60");
        }
        machine: LogGops {
            @display("p=190,60");
        }
}
