package cowsim.traffic;

import cowsim.contract.ITrafficSource;
import cowsim.contract.Model;

//
// Poisson arrivals at `load`, or a message every `interval`, with a destination pattern.
// Loads are in payload flits/ns/host. The volatile parameters take distributions, such
// as intuniform(32B,512B). Messages depend on the seed set and the host alone, never on
// the routing or the kernel.
//
// Patterns, over the hosts that take part, ranked by number:
// - uniform: any other host.
// - hotspot: `hotspot` with probability `hotspotShare`, else uniform.
// - bit-reversal: the rank with its bits reversed; needs a power of two of hosts.
// - transpose: rank r*k+c sends to c*k+r; needs a square number k*k of hosts.
// - permutation: one random derangement for each seed set.
// - local: uniform among the other hosts within `localRadius` links.
// - bursty: uniform, in on and off periods of exponential length.
// - all-to-all: every other host in turn, starting with the next one.
// - shift:K: the host K ranks further on, round the end.
//
// A host that its pattern maps to itself stays silent.
//
simple SyntheticSource extends Model like ITrafficSource
{
    parameters:
        @model(SyntheticSource);
        @display("i=block/source");
        double load = default(0.005); // mean offered payload, flits/ns/host
        volatile double interval @unit(s) = default(0s); // between messages, in place of `load`; 0 for Poisson arrivals
        volatile int bytes @unit(B) = default(32B); // payload of a message
        volatile int longBytes @unit(B) @usedIf(longShare) = default(512B); // payload of a long message
        double longShare = default(0); // share of long messages; the paper's bimodal traffic has 0.3
        string pattern = default("uniform"); // see above
        int hotspot @usedIf(pattern=hotspot) = default(0); // the host that the hotspot pattern favours
        double hotspotShare @usedIf(pattern=hotspot) = default(0.1); // share of messages sent straight to it
        int localRadius @usedIf(pattern=local) = default(1); // links between switches, for the local pattern
        double burstLength @unit(s) @usedIf(pattern=bursty) = default(20us); // mean on period of the bursty pattern
        double burstDuty @usedIf(pattern=bursty) = default(0.25); // share of time that it is on
        double pulseStart @unit(s) @usedIf(pulseLength) = default(0s); // when the load changes to pulseLoad
        double pulseLength @unit(s) = default(0s); // 0 for no pulse
        double pulseLoad @usedIf(pulseLength) = default(0); // flits/ns/host during the pulse
        double stopTime @unit(s) = default(0s); // no messages from then on; 0 for no end
}
