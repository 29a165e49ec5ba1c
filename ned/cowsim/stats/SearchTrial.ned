package cowsim.stats;

import cowsim.contract.IMonitor;

//
// Makes the one trial of a ~SaturationSearch that follows `verdicts`. With it,
// `cowsim compare` runs the possible next trials of a search side by side.
//
// Scalars, unless the network deadlocks or time runs out:
// - trialAccepted: 1 if `acceptedShare` of the load was accepted.
// - trials: the count with this one.
// - lastTrial: 1 if that verdict ends the search.
// - standsAlone: 1 if the trial is the same as in a whole search. That needs cables
//   of one delay, ways that are short beside the warm-up, no failures during the
//   run, and no sim-time-limit.
//
simple SearchTrial extends SaturationSearch like IMonitor
{
    parameters:
        @model(SearchTrial);
}
