#pragma once

#include "opp/ModelMessage_m.h"
#include "opp/PostingEventSet.h"

#include <climits>
#include <memory>
#include <string>
#include <vector>

namespace cowsim::opp {

class ModelModule;

inline bool isFromModel(const omnetpp::cEvent& event)
{
    return typeid(event) == typeid(ModelMessage) || typeid(event) == typeid(WormHead);
}

/// What the models of one run share: spare messages, and the decisions and observations that follow a
/// cycle's arrivals. The last arrival's event serves those, so they cost no events of their own.
class RunState {
public:
    static std::shared_ptr<RunState> of(omnetpp::cModule& network);

    explicit RunState(omnetpp::cSimulation& simulation);

    /// Whether a person or an event log sees single messages. They are then named, described, sent
    /// through the gates and never reused; the events are the same.
    bool traced() const { return isTraced; }

    ModelMessage* acquireMessage();
    /// Before the first model goes, as the models own the spare messages.
    void deleteSpareMessages(ModelModule& leaving);

    /// Not model API: setArrival() and the future event set are a scheduler's tools. They skip the walk
    /// through four gates that send() makes, which takes a fifth of a run's time. They are used only where
    /// no channel, listener, event log or front end could tell the difference.
    void post(ModelMessage* message, int moduleId, int gateId, Cycles at, std::int64_t cycleTicks)
    {
        message->setArrival(moduleId, gateId, omnetpp::SimTime::fromRaw(at * cycleTicks));
        if (posting != nullptr)
            posting->post(message, at, cycleTicks);
        else
            futureEvents.insert(message);
    }

    void requestDecision(ModelModule& module) { request(deciders, module); }
    void requestObservation(ModelModule& module) { request(observers, module); }
    void requestEnd(ModelModule& module, const std::string& report);

    void handle(ModelModule& module, ModelMessage* event);

private:
    void request(std::vector<ModelModule*>& waiting, ModelModule& module)
    {
        // Such as from one of INET's modules, whose event does not end in handle().
        if (!handling && deciders.empty() && observers.empty())
            scheduleNow("decide", afterArrivals, module);
        waiting.push_back(&module);
    }

    void releaseMessage(ModelMessage* message);
    void scheduleNow(const char* name, short priority, ModelModule& module);
    void closeCycleIfLast(ModelModule& module);
    template <class Call> void serve(std::vector<ModelModule*>& waiting, const char* name, Call call);

    static constexpr short beforeEverything = SHRT_MIN;
    static constexpr short afterArrivals = 1;

    /// Not model API: a look at the next event tells whether this one is the cycle's last arrival. Without
    /// it, every cycle would need one more event for its decisions.
    omnetpp::cFutureEventSet& futureEvents;
    PostingEventSet* posting; ///< the same, unless the user has chosen another
    bool isTraced;
    bool handling = false;
    bool ending = false;
    std::vector<ModelMessage*> spare;
    std::vector<ModelModule*> deciders;
    std::vector<ModelModule*> observers;
    std::string endReport;
};

} // namespace cowsim::opp
