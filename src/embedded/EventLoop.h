#pragma once

#include "embedded/Calendar.h"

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

    Cycles now = 0;
    Picoseconds pastNow = 0;   ///< at the end, if the time limit lies between two cycles
    Cycles firstOpenCycle = 0; ///< for new events
    std::vector<Component*> deciders;
    std::vector<Component*> observers;
    Outcome outcome = Outcome::Done;
    std::string report;
    Calendar calendar;

private:
    bool ended = false;
};

} // namespace cowsim::embedded
