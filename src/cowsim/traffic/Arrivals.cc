#include "cowsim/traffic/Arrivals.h"

#include <algorithm>

namespace cowsim {

double RateSchedule::expectedBetween(double from, double to) const
{
    to = std::min(to, stop);
    const double inPulse = std::max(0.0, std::min(to, pulseEnd) - std::max(from, pulseStart));
    return rate * (std::max(0.0, to - from) - inPulse) + pulseRate * inPulse;
}

Arrivals::Arrivals(const RateSchedule& itsSchedule, Random itsStream)
    : stream(itsStream), schedule(itsSchedule)
{
    if (schedule.duty < 1) {
        on = stream.uniform() < schedule.duty;
        periodEnd = drawPeriod();
    }
    enterSegment();
}

double Arrivals::drawPeriod()
{
    return stream.exponential(on ? schedule.meanBurst
                                 : schedule.meanBurst * (1 - schedule.duty) / schedule.duty);
}

void Arrivals::enterSegment()
{
    if (time >= periodEnd) {
        on = !on;
        periodEnd = time + drawPeriod();
    }
    const bool inPulse = time >= schedule.pulseStart && time < schedule.pulseEnd;
    const double meanRate = inPulse ? schedule.pulseRate : schedule.rate;
    segmentRate = on ? meanRate / schedule.duty : 0;
    segmentEnd = schedule.stop;
    if (meanRate > 0)
        segmentEnd = std::min(segmentEnd, periodEnd);
    if (time < schedule.pulseEnd)
        segmentEnd = std::min(segmentEnd, inPulse ? schedule.pulseEnd : schedule.pulseStart);
}

/// The process has no memory, so a gap that overshoots its segment is drawn anew in the next.
double Arrivals::nextInLaterSegment()
{
    while (segmentEnd < schedule.stop) {
        time = segmentEnd;
        enterSegment();
        const double gap = stream.exponential(1);
        if (gap < (segmentEnd - time) * segmentRate)
            return time += gap / segmentRate;
    }
    time = segmentEnd;
    return none;
}

} // namespace cowsim
