#pragma once

#include "embedded/Calendar.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cowsim::embedded {

/// Runs each cycle that has events: arrivals, then decisions, then observations.
class EventLoop {
public:
    /// Runs until a component ends the run, which alone returns false, no event is left, or `lastCycle`
    /// is over. With `tieOrder`, simultaneous arrivals and decisions are shuffled.
    bool run(Cycles lastCycle, std::optional<Random> tieOrder);

    void end(Outcome how, const std::string& why);

    void requestDecision(Component* component)
    {
        // As push_back(), whose check of the capacity compilers will not inline.
        if (decidersDue == deciders.size())
            deciders.resize(2 * decidersDue + 1);
        deciders[decidersDue++] = component;
    }

    Cycles now = 0;
    Picoseconds warmup = 0;    ///< signals are dropped before it
    Picoseconds pastNow = 0;   ///< at the end, if the time limit lies between two cycles
    Cycles firstOpenCycle = 0; ///< for new events
    std::vector<Component*> observers;
    bool outgrowsCache = false;
    std::function<void()> pulse; ///< called now and then, between two cycles
    Outcome outcome = Outcome::Done;
    std::string report;
    std::string caption; ///< the text that a component last put beside an icon
    Calendar calendar;

private:
    bool ended = false;
    std::vector<Component*> deciders;
    std::size_t decidersDue = 0;
};

} // namespace cowsim::embedded
