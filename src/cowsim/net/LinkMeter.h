#pragma once

#include "cowsim/net/Measured.h"

#include <cstdint>

namespace cowsim {

/// How a sender's cycles were spent: sending and stopped.
struct LinkUse {
    double sending = 0;
    double stopped = 0;
};

/// Counts the use of one link, since the run began and over the window. A packet's length and `unsent`,
/// which is what is left of the packet in progress, are in cycles on the link.
class LinkMeter {
public:
    void packetStarted(std::int64_t flits) { startedFlits += flits; }
    void stopArrived(Cycles now) { stoppedCycles -= now; }
    void goArrived(Cycles now) { stoppedCycles += now; }

    PortReading read(Cycles now, std::int64_t unsent, bool stopped, std::int64_t bufferBytes = 0) const
    {
        return {startedFlits - unsent, stoppedCycles + (stopped ? now + 1 : 0), bufferBytes};
    }

    void open(Cycles now, std::int64_t unsent, bool stopped)
    {
        const PortReading before = read(now, unsent, stopped);
        sentBefore = before.sending;
        stoppedBefore = before.stopped;
    }

    LinkUse close(Cycles now, Cycles windowLength, std::int64_t unsent, bool stopped) const
    {
        if (windowLength == 0)
            return {};
        const auto length = static_cast<double>(windowLength);
        const PortReading after = read(now, unsent, stopped);
        return {static_cast<double>(after.sending - sentBefore) / length,
                static_cast<double>(after.stopped - stoppedBefore) / length};
    }

private:
    std::int64_t startedFlits = 0;
    Cycles stoppedCycles = 0;
    Cycles sentBefore = 0;
    Cycles stoppedBefore = 0;
};

} // namespace cowsim
