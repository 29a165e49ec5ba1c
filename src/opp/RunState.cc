#include "opp/RunState.h"

#include "opp/Attachment.h"
#include "opp/InContext.h"
#include "opp/ModelModule.h"

using namespace omnetpp;

namespace cowsim::opp {
namespace {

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
    return Attachment<RunState>::of(
        network, [&network] { return std::make_shared<RunState>(*network.getSimulation()); });
}

RunState::RunState(cSimulation& simulation)
    : futureEvents(*simulation.getFES()), posting(dynamic_cast<PostingEventSet*>(&futureEvents)),
      isTraced(someoneSeesMessages())
{
}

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
    scheduleNow("end", beforeEverything, module);
}

void RunState::scheduleNow(const char* name, short priority, ModelModule& module)
{
    const InContext scope(module, isTraced, name);
    ModelMessage* event = acquireMessage();
    if (isTraced)
        event->setName(name);
    event->setPort(timerPort);
    event->setSchedulingPriority(priority);
    module.scheduleAt(simTime(), module.own(event));
}

template <class Call> void RunState::serve(std::vector<ModelModule*>& waiting, const char* name, Call call)
{
    // By index, as the list may grow meanwhile.
    for (std::size_t next = 0; next < waiting.size() && !ending; ++next) {
        ModelModule& module = *waiting[next];
        const InContext scope(module, isTraced, name);
        module.call(call);
    }
    waiting.clear();
}

void RunState::closeCycleIfLast(ModelModule& module)
{
    if (ending || (deciders.empty() && observers.empty()))
        return;
    const cEvent* next = posting != nullptr ? posting->peekPresent() : futureEvents.peekFirst();
    if (next != nullptr && next->getArrivalTime() == simTime() &&
        next->getSchedulingPriority() < afterArrivals) {
        if (!isFromModel(*next))
            scheduleNow("decide", afterArrivals, module);
        return;
    }
    serve(deciders, "decide", [](Component& component) { component.runDecision(component.context().now()); });
    serve(observers, "observe", [](Component& component) { component.observe(component.context().now()); });
}

void RunState::handle(ModelModule& module, ModelMessage* event)
{
    const short priority = event->getSchedulingPriority();
    const int port = event->getPort();
    const Message arrived{event->getKind(), event->getValue(), event->payload};
    event->setSchedulingPriority(0);
    releaseMessage(event);
    if (priority == beforeEverything)
        throw endReport.empty() ? cTerminationException(E_ENDSIM)
                                : cTerminationException("%s", endReport.c_str());
    handling = true;
    if (priority != afterArrivals)
        module.call(
            [&](Component& component) { component.receive(component.context().now(), port, arrived); });
    closeCycleIfLast(module);
    handling = false;
}

} // namespace cowsim::opp
