#pragma once

#include "opp/ModelMessage_m.h"

#include <memory>
#include <string>
#include <vector>

namespace cowsim::opp {

class ModelModule;

/// What the models of one run share: spare messages, and the phases that follow a cycle's arrivals.
class RunState {
public:
    static std::shared_ptr<RunState> of(omnetpp::cModule& network);

    RunState();

    /// Whether a person or an event log sees single messages. They are then named, described and never
    /// reused; the events are the same.
    bool traced() const { return isTraced; }

    ModelMessage* acquireMessage();
    void releaseMessage(ModelMessage* message);
    /// Before the first model goes, as the models own the spare messages.
    void deleteSpareMessages(ModelModule& leaving);

    void requestDecision(ModelModule& module) { request(decisions, module); }
    void requestObservation(ModelModule& module) { request(observations, module); }
    void requestEnd(ModelModule& module, const std::string& report);

    /// Handles an event that one of the requests above has scheduled.
    void runPhase(ModelMessage* event);

private:
    /// One event serves all who wait for a phase: an event for each would double the length of a run.
    struct Phase {
        const char* name;
        short priority;
        std::vector<ModelModule*> waiting;
    };

    void request(Phase& phase, ModelModule& module)
    {
        if (phase.waiting.empty())
            schedulePhase(phase.name, phase.priority, module);
        phase.waiting.push_back(&module);
    }

    void schedulePhase(const char* name, short priority, ModelModule& module);
    template <class Call> void serve(Phase& phase, Call call);

    bool isTraced;
    std::vector<ModelMessage*> spare;
    Phase decisions{"decide", 1, {}};
    Phase observations{"observe", 2, {}};
    bool ending = false;
    std::string endReport;
};

} // namespace cowsim::opp
