package cowsim.stats;

import cowsim.contract.IMonitor;

//
// Finds the saturation throughput in one run, by bisection on the load of every
// ~SyntheticSource. Each trial starts on an empty network, with the same random
// streams, and has its own warm-up and `messages`.
//
// Scalars: `saturation`, the highest load tried of which `acceptedShare` was
// accepted; `saturationAbove`, the lowest load of which less was; `trials`; and
// those of ~Monitor for one last point, at `pointLoad` = `pointShare` x `saturation`.
// Signals are emitted for that point alone.
//
simple SaturationSearch extends Monitor like IMonitor
{
    parameters:
        @model(SaturationSearch);
        messages = default(50000);
        double resolution = default(0.01); // the search ends when its bounds differ by this share
        double firstLoad = default(0.01); // flits/ns/host
        bool searchBaseline = default(false); // search under UD, whatever the hosts' routing; the last point uses their own
        double pointShare = default(1); // load of the last point, as a share of the saturation found
        int pointMessages = default(this.messages); // deliveries to measure at the last point
        string verdicts = default(""); // of the first trials, which are then not run: a letter each, A for accepted or R for refused
}
