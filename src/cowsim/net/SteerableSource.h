#pragma once

#include "cowsim/net/TrafficSource.h"

namespace cowsim {

/// A source whose load a search can set.
class SteerableSource : public TrafficSource {
public:
    /// In flits/ns/host; ten times what a link of 800 Gb/s carries.
    static constexpr double highestLoad = 1000;

    /// Drops the backlog and falls silent.
    virtual void halt() = 0;
    /// Replays the random streams from a later cycle on, at another load.
    virtual void restart(Cycles start, double load) = 0;
};

} // namespace cowsim
