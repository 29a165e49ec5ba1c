#include "opp/RunState.h"

#include "opp/Attachment.h"
#include "opp/InContext.h"
#include "opp/ModelModule.h"

#include <climits>

using namespace omnetpp;

namespace cowsim::opp {
namespace {

constexpr short beforeEverything = SHRT_MIN;

bool someoneSeesMessages()
{
    cEnvir& envir = *getEnvir();
    cConfigOption* eventLog = cConfigOption::find("record-eventlog");
    return envir.isGUI() || !envir.isExpressMode() ||
           (eventLog != nullptr && envir.getConfig()->getAsBool(eventLog));
}

} // namespace

std::shared_ptr<RunState> RunState::of(cModule& network)
{
    return Attachment<RunState>::of(network, [] { return std::make_shared<RunState>(); });
}

RunState::RunState() : isTraced(someoneSeesMessages()) {}

ModelMessage* RunState::acquireMessage()
{
    if (spare.empty())
        return new ModelMessage;
    ModelMessage* message = spare.back();
    spare.pop_back();
    return message;
}

void RunState::releaseMessage(ModelMessage* message)
{
    if (isTraced)
        delete message;
    else
        spare.push_back(message);
}

void RunState::deleteSpareMessages(ModelModule& leaving)
{
    for (ModelMessage* message : spare)
        delete leaving.own(message);
    spare.clear();
}

void RunState::requestEnd(ModelModule& module, const std::string& report)
{
    if (ending)
        return;
    ending = true;
    endReport = report;
    schedulePhase("end", beforeEverything, module);
}

void RunState::schedulePhase(const char* name, short priority, ModelModule& module)
{
    const InContext scope(module, isTraced, name);
    ModelMessage* event = acquireMessage();
    if (isTraced)
        event->setName(name);
    event->setPort(timerPort);
    event->setSchedulingPriority(priority);
    module.scheduleAt(simTime(), module.own(event));
}

template <class Call> void RunState::serve(Phase& phase, Call call)
{
    // By index, as the list may grow meanwhile.
    for (std::size_t next = 0; next < phase.waiting.size() && !ending; ++next) {
        ModelModule& module = *phase.waiting[next];
        const InContext scope(module, isTraced, phase.name);
        module.call([&](Component& component) { call(component, component.context().now()); });
    }
    phase.waiting.clear();
}

void RunState::runPhase(ModelMessage* event)
{
    const short priority = event->getSchedulingPriority();
    event->setSchedulingPriority(0);
    releaseMessage(event);
    if (priority == decisions.priority)
        serve(decisions, [](Component& component, Cycles now) { component.runDecision(now); });
    else if (priority == observations.priority)
        serve(observations, [](Component& component, Cycles now) { component.observe(now); });
    else if (endReport.empty())
        throw cTerminationException(E_ENDSIM);
    else
        throw cTerminationException("%s", endReport.c_str());
}

} // namespace cowsim::opp
