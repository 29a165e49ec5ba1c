#include "opp/ModuleContext.h"

#include "opp/InContext.h"
#include "opp/Inspection.h"
#include "opp/ModelModule.h"
#include "opp/Parameters.h"

#include <algorithm>
#include <iostream>

using namespace omnetpp;

namespace cowsim::opp {
namespace {

/// A WATCH whose text is computed when somebody looks.
class ComputedWatch final : public cWatchBase {
public:
    ComputedWatch(const std::string& name, std::function<std::string()> compute)
        : cWatchBase(name.c_str()), show(std::move(compute))
    {
    }

    const char* getClassName() const override { return "watch"; }
    bool supportsAssignment() const override { return false; }
    std::string str() const override { return show(); }

private:
    std::function<std::string()> show;
};

Picoseconds cycleOf(cModule& module)
{
    cModule* holder = enclosingModuleWith(module, "cycle");
    if (holder == nullptr)
        return 1;
    const cPar& cycle = holder->par("cycle");
    const double seconds = cycle.doubleValueInUnit("s");
    if (!(seconds >= 1e-12 && seconds <= 1))
        throw InputError(cycle.getSourceLocation(), cycle.getFullPath() + " must be from 1ps to 1s");
    return toPicoseconds(seconds);
}

SimTime delayOf(cChannel& channel)
{
    if (channel.isDisabled())
        throw InputError(channel.getFullPath(), "a disabled channel is not modelled; leave the cable out");
    for (const char* name : {"datarate", "ber", "per"})
        if (channel.hasPar(name) && channel.par(name).doubleValue() != 0)
            throw InputError(channel.getFullPath(),
                             std::string(name) +
                                 " would have no effect: the models take their rates from the " +
                                 "fabric, and lose nothing to errors; use a Cable");
    return channel.hasPar("delay") ? SimTime(channel.par("delay").doubleValue()) : SimTime::ZERO;
}

/// Whether a message that goes round the channel would not be missed.
bool onlyDelays(cChannel& channel)
{
    return (typeid(channel) == typeid(cDelayChannel) || typeid(channel) == typeid(cIdealChannel)) &&
           !channel.hasListeners(cComponent::registerSignal("messageSent"));
}

void collectComponents(cModule& module, std::vector<Component*>& found)
{
    if (module.isSimple()) {
        if (auto* model = dynamic_cast<ModelModule*>(&module))
            found.push_back(&model->component());
        return;
    }
    for (cModule::SubmoduleIterator child(&module); !child.end(); ++child)
        collectComponents(**child, found);
}

} // namespace

ModuleContext::ModuleContext(ModelModule& owner)
    : module(owner), simulation(*owner.getSimulation()),
      runState(RunState::of(*simulation.getSystemModule())), cyclePicoseconds(cycleOf(owner)),
      cycleTicks(SimTime(cyclePicoseconds, SIMTIME_PS).raw()),
      lastCycle(SimTime::getMaxTime().raw() / cycleTicks)
{
    const int count = module.hasGateVector("port") ? module.gateSize("port") : 0;
    ports.reserve(count);
    for (int index = 0; index < count; ++index)
        ports.push_back(followPort(index));
}

ModuleContext::Port ModuleContext::followPort(int index) const
{
    Port port;
    port.plain = !runState->traced();
    port.out = module.gateHalf("port", cGate::OUTPUT, index);
    cGate* gate = port.out;
    for (; gate->getNextGate() != nullptr; gate = gate->getNextGate()) {
        if (cChannel* channel = gate->getChannel()) {
            port.channelDelay += delayOf(*channel);
            if (port.gbps == 0 && channel->hasPar("gbps") && channel->par("gbps").getType() == cPar::DOUBLE)
                port.gbps = channel->par("gbps").doubleValue();
            port.plain = port.plain && onlyDelays(*channel);
        }
        if (port.cable == nullptr && !port.channelDelay.isZero())
            port.cable = gate;
    }
    if (gate != port.out)
        port.peer = dynamic_cast<ModelModule*>(gate->getOwnerModule());
    if (port.peer != nullptr) {
        port.peerId = port.peer->getId();
        port.peerGateId = gate->getId();
        port.peerPort = gate->getIndex();
        port.delay = roundUp(port.channelDelay);
    } else
        port.plain = false;
    return port;
}

std::string ModuleContext::path() const
{
    return module.getFullPath();
}

std::uint64_t ModuleContext::seedSet() const
{
    return getEnvir()->getConfig()->getAsInt(cConfigOption::get("seed-set"));
}

Cycles ModuleContext::warmupPeriod() const
{
    return roundUp(simulation.getWarmupPeriod());
}

bool ModuleContext::setsWarmupPeriod() const
{
    return getEnvir()->getConfig()->getConfigValue("warmup-period") != nullptr;
}

Cycles ModuleContext::timeLimit() const
{
    const double seconds = getEnvir()->getConfig()->getAsDouble(cConfigOption::get("sim-time-limit"), -1);
    return seconds < 0 ? never : SimTime(seconds).raw() / cycleTicks;
}

RandomValue ModuleContext::randomParameter(const char* name) const
{
    const cPar& parameter = module.par(name);
    if (!parameter.isVolatile() || !parameter.isExpression())
        return {};
    RandomValue value = [&owner = module, &parameter](Random& stream) {
        return owner.draw(parameter, stream);
    };
    // Numbers may also come from another module's generator, which shows only in the values.
    Random stream;
    const double first = value(stream);
    for (int trial = 0; trial < 16; ++trial)
        if (!(stream == Random()) || value(stream) != first)
            return value;
    return {};
}

bool ModuleContext::boolParameter(const char* name) const
{
    return module.par(name).boolValue();
}

std::int64_t ModuleContext::intParameter(const char* name) const
{
    return module.par(name).intValue();
}

double ModuleContext::doubleParameter(const char* name) const
{
    const cPar& parameter = module.par(name);
    return parameter.getType() == cPar::INT ? static_cast<double>(parameter.intValue())
                                            : parameter.doubleValue();
}

std::string ModuleContext::stringParameter(const char* name) const
{
    return module.par(name).stdstringValue();
}

std::string ModuleContext::fileParameter(const char* name) const
{
    return resolvedPath(module.par(name));
}

std::string ModuleContext::parameterOrigin(const char* name) const
{
    return module.par(name).getSourceLocation();
}

cModule* ModuleContext::moduleAt(const std::string& modulePath) const
{
    const bool anchored = modulePath.find_first_of(".^<") == 0;
    return module.findModuleByPath((anchored ? modulePath : "." + modulePath).c_str());
}

std::vector<Component*> ModuleContext::componentsAt(const std::string& modulePath) const
{
    std::vector<Component*> found;
    if (cModule* top = moduleAt(modulePath))
        collectComponents(*top, found);
    return found;
}

Link ModuleContext::link(int port) const
{
    const Port& end = ports.at(port);
    return end.peer == nullptr ? Link{} : Link{&end.peer->component(), end.peerPort, end.delay, end.gbps};
}

SimTime ModuleContext::timeOf(Cycles cycle) const
{
    if (cycle > lastCycle)
        throw InputError(path(), "cycle " + std::to_string(cycle) + " lies beyond OMNeT++'s simulation time");
    return SimTime::fromRaw(cycle * cycleTicks);
}

ModelMessage* ModuleContext::wrap(int port, int arrivalPort, const Message& message)
{
    ModelMessage* event =
        runState->traced()
            ? inspectableMessage(module.component().messageName(port, message), message.payload)
            : runState->acquireMessage();
    event->setKind(message.kind);
    event->setPort(arrivalPort);
    event->setValue(message.value);
    event->payload = message.payload;
    return event;
}

void ModuleContext::send(int port, Message message, Cycles after)
{
    const Port& end = ports[port];
    const Cycles at = now() + after + end.delay;
    const SimTime arrival = timeOf(at);
    // Walking through the gates on the way would take a fifth of a run's time.
    if (end.plain && after + end.delay > 0) {
        runState->post(wrap(port, end.peerPort, message), end.peerId, end.peerGateId, at, cycleTicks);
        return;
    }
    // Leaving late makes up for channels that are shorter than a whole number of cycles. A call from a
    // module that is not on the cycle grid may come too late for that, and still arrives in its cycle.
    const SimTime departure = arrival - end.channelDelay;
    const SimTime wait = std::max(departure - simulation.getSimTime(), SimTime::ZERO);
    const InContext scope(module, runState->traced(), "send");
    module.sendDelayed(module.own(wrap(port, end.peerPort, message)), wait, end.out);
}

void ModuleContext::schedule(Cycles at, Message message)
{
    const SimTime arrival = timeOf(at);
    if (!runState->traced() && arrival > simulation.getSimTime()) {
        runState->post(wrap(timerPort, timerPort, message), module.getId(), -1, at, cycleTicks);
        return;
    }
    const InContext scope(module, runState->traced(), "schedule");
    module.scheduleAt(arrival, module.own(wrap(timerPort, timerPort, message)));
}

void ModuleContext::endRun(Outcome /*outcome*/, const std::string& report)
{
    runState->requestEnd(module, report);
}

Signal ModuleContext::signal(const char* name)
{
    // Always "recorded": a user's listener may subscribe at any time.
    return {cComponent::registerSignal(name), true};
}

void ModuleContext::emit(Signal signal, double value)
{
    module.emit(signal.id, value);
}

void ModuleContext::recordScalar(const std::string& name, double value, const char* unit)
{
    module.recordScalar(name.c_str(), value, opp_isempty(unit) ? nullptr : unit);
}

int ModuleContext::declareVector(const std::string& name, const char* unit)
{
    // The monitor calls these two, but a cOutVector takes its module from the context.
    const InContext scope(module, false, "declareVector");
    cOutVector& vector = *vectors.emplace_back(std::make_unique<cOutVector>(name.c_str()));
    vector.setInterpolationMode(cOutVector::BACKWARD_SAMPLE_HOLD);
    if (!opp_isempty(unit))
        vector.setUnit(unit);
    return static_cast<int>(vectors.size()) - 1;
}

void ModuleContext::recordVector(int vector, Cycles at, double value)
{
    const InContext scope(module, false, "recordVector");
    vectors[vector]->recordWithTimestamp(timeOf(at), value);
}

void ModuleContext::log(LogLevel level, const std::string& line)
{
    const InContext scope(module, false, "log");
    if (level == LogLevel::Info)
        EV_INFO << line << '\n';
    else
        EV_DETAIL << line << '\n';
}

void ModuleContext::warn(const std::string& text)
{
    // Express mode drops the log, and a warning must still be seen.
    std::cerr << "<!> Warning: " << text << '\n';
    const InContext scope(module, false, "warn");
    EV_WARN << text << '\n';
}

bool ModuleContext::hasDisplay() const
{
    return module.hasGUI();
}

void ModuleContext::watch(const std::string& name, std::function<std::string()> show)
{
    if (!hasDisplay())
        return;
    const InContext scope(module, false, "watch");
    new ComputedWatch(name, std::move(show)); // the context module owns it
}

void ModuleContext::displayModule(const std::string& modulePath, const char* tag, int argument,
                                  const std::string& value)
{
    if (cModule* shown = hasDisplay() ? moduleAt(modulePath) : nullptr)
        shown->getDisplayString().setTagArg(tag, argument, value.c_str());
}

void ModuleContext::displayLink(int port, const char* tag, int argument, const std::string& value)
{
    if (cGate* cable = hasDisplay() ? ports.at(port).cable : nullptr)
        cable->getDisplayString().setTagArg(tag, argument, value.c_str());
}

} // namespace cowsim::opp
