#pragma once

#include "cowsim/kernel/Time.h"

#include <cstdint>

namespace cowsim {

/// How a sender's cycles were spent: sending and stopped.
struct LinkUse {
    double sending = 0;
    double stopped = 0;
};

/// Counts the use of one link over the window. `unsent` is what is left of the packet in progress.
class LinkMeter {
public:
    void packetStarted(std::int64_t flits) { startedFlits += flits; }
    void stopArrived(Cycles now) { stoppedCycles -= now; }
    void goArrived(Cycles now) { stoppedCycles += now; }

    void open(Cycles now, std::int64_t unsent, bool stopped)
    {
        startedFlits = unsent;
        stoppedCycles = stopped ? -(now + 1) : 0;
    }

    LinkUse close(Cycles now, Cycles windowLength, std::int64_t unsent, bool stopped) const
    {
        if (windowLength == 0)
            return {};
        const auto length = static_cast<double>(windowLength);
        return {static_cast<double>(startedFlits - unsent) / length,
                static_cast<double>(stoppedCycles + (stopped ? now + 1 : 0)) / length};
    }

private:
    std::int64_t startedFlits = 0;
    Cycles stoppedCycles = 0;
};

} // namespace cowsim
