package cowsim.routing;

import cowsim.contract.Model;

//
// The contention detector of Flich et al. Each local packet, once it is fully
// sent, gives a sample Cp: its injection delay over its length. The
// coefficient Cc, which starts at 1, becomes w x Cc + (1 - w) x Cp.
//
simple ContentionDetector extends Model like IContentionDetector
{
    parameters:
        @model(ContentionDetector);
        @display("i=block/control");
        double riseWeight = default(0.7); // w when Cp > Cc (the paper's alpha)
        double fallWeight = default(0.95); // w otherwise (beta)
        double onThreshold = default(1.5); // congested once Cc is above this
        double offThreshold = default(1.1); // no longer once it is below this
        @signal[coefficient](type=double);
        @signal[congested](type=double);
        @statistic[coefficient](title="contention coefficient"; record=mean,max,vector?; interpolationmode=sample-hold);
        @statistic[congested](title="share of packets that leave the detector on"; record=mean,vector?; interpolationmode=sample-hold);
}

//
// A ~ContentionDetector that takes a run of slow packets, not one, to turn on,
// and longer to turn off. Its values are fitted on the networks random:N:101 to 103.
//
simple PatientDetector extends ContentionDetector like IContentionDetector
{
    parameters:
        riseWeight = default(0.9);
        fallWeight = default(0.98);
        onThreshold = default(1.9);
        offThreshold = default(1.15);
}
