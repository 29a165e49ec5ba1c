#pragma once

#include "cowsim/kernel/Time.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cowsim {

/// Finds where the latency of a run stops changing, by the marginal standard error rule (MSER): leave
/// out the beginning whose loss gives the rest the smallest standard error.
class Settling {
public:
    void add(Cycles now, Cycles latency)
    {
        openSum += latency;
        if (++openCount == messagesPerStretch)
            endStretch(now);
    }

    /// Whether the second half of what was seen is free of a trend. True if there is too little to tell.
    bool hasSettled() const;
    /// The cycle up to which latency was clearly lower than later on, if that is after `start`; else `start`.
    Cycles lowUntil(Cycles start) const;

private:
    struct Stretch {
        double mean;
        Cycles end;
    };

    void endStretch(Cycles now);
    std::size_t bestCut() const;
    double meanOf(std::size_t first, std::size_t end) const;
    double varianceOf(std::size_t first) const;

    Cycles openSum = 0;
    std::int64_t openCount = 0;
    std::int64_t messagesPerStretch = 5;
    std::vector<Stretch> stretches;
};

} // namespace cowsim
