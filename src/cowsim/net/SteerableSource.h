#pragma once

#include "cowsim/net/TrafficSource.h"

namespace cowsim {

/// A source whose load a search can set.
class SteerableSource : public TrafficSource {
public:
    /// In flits/ns/host; several hundred times what a Myrinet link carries.
    static constexpr double highestLoad = 100;

    /// Drops the backlog and falls silent.
    virtual void halt() = 0;
    /// Replays the random streams from a later cycle on, at another load.
    virtual void restart(Cycles start, double load) = 0;
};

} // namespace cowsim
