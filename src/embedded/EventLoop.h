#pragma once

#include "cowsim/kernel/Component.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cowsim::embedded {

/// Runs each cycle that has events: arrivals, then decisions, then observations.
class EventLoop : public Agenda {
public:
    /// Runs until a component ends the run, which alone returns false, no event is left, or `lastCycle`
    /// is over. With `tieOrder`, simultaneous arrivals and decisions are shuffled.
    bool run(Cycles lastCycle, std::optional<Random> tieOrder);

    void end(Outcome how, const std::string& why);

    Picoseconds warmup = 0;  ///< signals are dropped before it
    Picoseconds pastNow = 0; ///< at the end, if the time limit lies between two cycles
    std::vector<Component*> observers;
    bool outgrowsCache = false;
    bool arrivalsMayInteract = false; ///< a model has used its Context for an event
    std::function<void()> pulse;      ///< called now and then, between two cycles
    Outcome outcome = Outcome::Done;
    std::string report;
    std::string caption; ///< the text that a component last put beside an icon

private:
    bool ended = false;
};

} // namespace cowsim::embedded
