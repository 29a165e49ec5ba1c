#pragma once

#include "cowsim/kernel/Random.h"
#include "cowsim/kernel/Time.h"

#include <limits>

namespace cowsim {

/// Keeps simulated time within 64-bit picoseconds.
constexpr double longestRunSeconds = 1e6;

/// Counting a backlog must not cost more than simulating did: past this many messages, its mean stands in.
constexpr std::int64_t countedExactly(std::int64_t taken)
{
    return 8 * taken + 1000;
}

/// The mean rate of messages a cycle over time, in cycles from the start.
struct RateSchedule {
    double rate = 0;
    double pulseRate = 0;
    double pulseStart = 0;
    double pulseEnd = 0;
    double stop = 0;
    double meanBurst = 0; ///< length of an on period
    double duty = 1;      ///< share of time that is on; 1 for no bursts

    double expectedBetween(double from, double to) const;
};

/// A Poisson process that follows a schedule. A copy goes on to give the same arrivals.
class Arrivals {
public:
    static constexpr double none = std::numeric_limits<double>::infinity();

    Arrivals() = default;
    Arrivals(const RateSchedule& itsSchedule, Random itsStream);

    /// The time of the next arrival, or `none`.
    double next()
    {
        const double gap = stream.exponential(1);
        if (gap < (segmentEnd - time) * segmentRate)
            return time += gap / segmentRate;
        return nextInLaterSegment();
    }

private:
    double nextInLaterSegment();
    void enterSegment();
    double drawPeriod();

    double time = 0;
    double segmentRate = 0;
    double segmentEnd = 0;
    Random stream;
    bool on = true;
    double periodEnd = none;
    RateSchedule schedule;
};

} // namespace cowsim
