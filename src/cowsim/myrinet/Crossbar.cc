#include "cowsim/myrinet/Crossbar.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Symbol.h"
#include "cowsim/net/Ports.h"

#include <cassert>
#include <utility>

namespace cowsim {

COWSIM_MODEL(Crossbar);

namespace {

constexpr Flits largestBuffer = Flits{1} << 28U;

} // namespace

void Crossbar::initialize(Stage stage)
{
    if (stage == Stage::Configure)
        configure();
    else if (stage == Stage::Discover) {
        sizeBuffers();
        arbiter = &find<Arbiter>("^.arbiter", "an arbiter");
        restart();
    }
}

void Crossbar::configure()
{
    routingDelay = cyclesParameter("routingDelay", 1);
    marks.stop = static_cast<Flits>(intParameter("stopMark", 1, largestBuffer));
    marks.go = static_cast<Flits>(intParameter("goMark", 1, largestBuffer));
    if (marks.go > marks.stop)
        refuse("goMark",
               "is " + std::to_string(marks.go) + ", above the STOP mark of " + std::to_string(marks.stop));
    const int ports = checkedPortCount(context());
    inputs.resize(ports);
    outputs.resize(ports);
    if (context().hasDisplay())
        for (int port = 0; port < ports; ++port)
            context().watch("input" + std::to_string(port), [this, port] { return describeInput(port); });
}

void Crossbar::sizeBuffers()
{
    const Cycles given = intParameter("slackBuffer", 0, largestBuffer);
    const Cycles least = intParameter("minimumSlackBuffer", 0, largestBuffer);
    for (int port = 0; port < static_cast<int>(inputs.size()); ++port) {
        Input& input = inputs[port];
        input.cableDelay = incomingDelay(context(), port);
        const Cycles peak = marks.stop + input.cableDelay + context().link(port).delay;
        if (peak > largestBuffer)
            throw InputError(context().path(), "the cable on port " + std::to_string(port) +
                                                   " needs a slack buffer over the limit of 256 MiB");
        if (given != 0 && given < peak)
            refuse("slackBuffer", "would overflow: port " + std::to_string(port) + " needs " +
                                      std::to_string(peak) + " B, the STOP mark + 2 x the cable delay");
        input.capacity = static_cast<Flits>(given != 0 ? given : std::max(least, peak));
    }
}

void Crossbar::restart()
{
    arbiter->reset(static_cast<int>(outputs.size()));
}

void Crossbar::receive(Cycles now, int port, const Message& message)
{
    if (port == timerPort) {
        if (inputs[message.value].wake != now)
            return;
        markInputDue(message.value);
    } else if (message.kind == Head) {
        auto* packet = static_cast<Packet*>(message.payload);
        // These can come from memory while the cycle's other events arrive.
        __builtin_prefetch(&inputs[port]);
        __builtin_prefetch(arbiter);
        const Worm worm{packet, message.value, packet->leadingFlit(message.value)};
        __builtin_prefetch(&outputs[worm.output]);
        if (isTelling())
            tellArrival(now, port, worm);
        if (heldInput != nobody)
            latchHead(now, port, worm);
        else {
            heldInput = port;
            heldWorm = worm;
        }
    } else if (message.kind == Stop || message.kind == Go)
        setStopped(now, port, message.kind == Stop);
    else {
        catchUp(inputs[port], now);
        inputs[port].buffer.arrivalsPaused = message.kind == Pause;
        markInputDue(port);
    }
    touch();
}

void Crossbar::latchHead(Cycles now, int port, const Worm& worm)
{
    Input& input = inputs[port];
    catchUp(input, now);
    assert(input.buffer.toArrive == 0);
    input.worms.push(worm);
    input.buffer.toArrive = worm.length;
    markInputDue(port);
}

void Crossbar::setStopped(Cycles now, int port, bool stopped)
{
    Output& output = outputs[port];
    output.stopped = stopped;
    if (stopped)
        output.meter.stopArrived(now);
    else
        output.meter.goArrived(now);
    if (output.owner != nobody)
        markInputDue(output.owner);
}

/// A tail that nobody waits for has no event, so this is also where its output is found to be free.
inline void Crossbar::catchUp(Input& input, Cycles now)
{
    if (input.buffer.synced > now)
        return;
    input.buffer.advanceTo(now);
    if (input.phase == Phase::Connected && input.buffer.toSend == 0) {
        input.phase = Phase::Idle;
        Output& output = outputs[input.output];
        output.owner = nobody;
        if (!output.requests.empty())
            markOutputDue(input.output);
    }
}

inline void Crossbar::markInputDue(int port)
{
    if (!inputs[port].due) {
        inputs[port].due = true;
        dueInputs.push_back(port);
    }
}

inline void Crossbar::markOutputDue(int port)
{
    if (!outputs[port].due) {
        outputs[port].due = true;
        dueOutputs.push_back(port);
    }
}

void Crossbar::decide(Cycles now)
{
    const int held = std::exchange(heldInput, nobody);
    if (held != nobody) {
        if (dueInputs.empty() && grantAtOnce(now, held, heldWorm))
            return;
        latchHead(now, held, heldWorm);
    }
    runDuePorts(now);
}

/// The common cycle: a head, and nothing else, meets an empty input and a free output. No input waits
/// for an output that is found free here, or its owner would have woken in this cycle.
inline bool Crossbar::grantAtOnce(Cycles now, int port, const Worm& worm)
{
    Input& input = inputs[port];
    Output& output = outputs[worm.output];
    catchUp(input, now);
    if (input.phase != Phase::Idle || input.buffer.fill > 0)
        return false;
    if (output.owner != nobody)
        catchUp(inputs[output.owner], now);
    if (output.owner != nobody)
        return false;
    assert(output.requests.empty() && !input.buffer.arrivalsPaused && !input.buffer.saidStop);
    input.buffer.synced = now + 1;
    input.buffer.toArrive = worm.length - 1;
    input.output = worm.output;
    arbiter->grantAlone(worm.output, port);
    connect(now, port, worm);
    setWake(port, input.buffer.nextSymbol(marks, output.stopped));
    return true;
}

void Crossbar::runDuePorts(Cycles now)
{
    if (dueInputs.size() > 1)
        std::sort(dueInputs.begin(), dueInputs.end());
    for (const int port : dueInputs)
        runCycle(now, port);
    // A grant takes effect a routing delay later, so it may follow this cycle's forwarding.
    if (dueOutputs.size() > 1)
        std::sort(dueOutputs.begin(), dueOutputs.end());
    for (const int port : dueOutputs) {
        arbitrate(now, port);
        outputs[port].due = false;
    }
    for (const int port : dueInputs) {
        inputs[port].due = false;
        scheduleWake(port);
    }
    dueInputs.clear();
    dueOutputs.clear();
}

inline void Crossbar::runCycle(Cycles now, int port)
{
    Input& input = inputs[port];
    SlackBuffer& buffer = input.buffer;
    catchUp(input, now);
    buffer.synced = now + 1;

    if (buffer.arriving() > 0) {
        --buffer.toArrive;
        ++buffer.fill;
    }

    if (input.phase == Phase::Idle && buffer.fill > 0) {
        --buffer.fill;
        input.phase = Phase::Requesting;
        input.output = input.worms.front().output;
        outputs[input.output].requests.push_back(port);
        markOutputDue(input.output);
    } else if (input.phase == Phase::Connected && now >= buffer.ready) {
        const bool sends = buffer.fill > 0 && !outputs[input.output].stopped;
        if (sends == buffer.saidPause) {
            buffer.saidPause = !sends;
            context().send(input.output, {sends ? Resume : Pause}, 0);
            if (isTelling())
                tellPause(input.output, !sends);
        }
        if (sends) {
            --buffer.fill;
            --buffer.toSend;
        }
    }

    assert(buffer.fill >= 0 && buffer.fill <= input.capacity);
    if (buffer.saidStop ? buffer.fill < marks.go : buffer.fill > marks.stop) {
        buffer.saidStop = !buffer.saidStop;
        input.stopSaidAt = now;
        context().send(port, {buffer.saidStop ? Stop : Go}, 0);
    }
}

inline void Crossbar::arbitrate(Cycles now, int port)
{
    Output& output = outputs[port];
    if (output.owner != nobody)
        catchUp(inputs[output.owner], now);
    if (output.owner == nobody) {
        const auto winner =
            output.requests.begin() + static_cast<std::ptrdiff_t>(arbiter->grant(port, output.requests));
        RingQueue<Worm>& worms = inputs[*winner].worms;
        connect(now, *winner, worms.front());
        worms.pop();
        output.requests.erase(winner);
    }
    if (isTelling())
        tellWaits(port);
    if (!inputs[output.owner].due)
        scheduleWake(output.owner);
}

inline void Crossbar::connect(Cycles now, int port, const Worm& worm)
{
    Input& input = inputs[port];
    Output& output = outputs[worm.output];
    output.owner = port;
    input.phase = Phase::Connected;
    input.buffer.ready = now + routingDelay;
    input.buffer.toSend = worm.length - 1;
    worm.packet->wireCycles += input.cableDelay + routingDelay;
    output.meter.packetStarted(input.buffer.toSend);
    context().send(worm.output, {Head, input.buffer.toSend, worm.packet}, routingDelay);
    if (isTelling())
        tellGrant(now, port, worm);
    outputGranted(now, port, worm.output, *worm.packet);
}

inline void Crossbar::scheduleWake(int port)
{
    Input& input = inputs[port];
    const Output& output = outputs[input.output];
    Cycles wake = input.buffer.nextSymbol(marks, output.stopped);
    if (input.phase == Phase::Connected && !(input.worms.empty() && output.requests.empty()))
        wake = std::min(wake, input.buffer.freeAt());
    setWake(port, wake);
}

inline void Crossbar::setWake(int port, Cycles wake)
{
    Input& input = inputs[port];
    if (wake != input.wake) {
        input.wake = wake;
        if (wake != never)
            context().schedule(wake, {0, port});
    }
}

std::optional<Crossbar::Blocker> Crossbar::blockedBy(int port, Cycles now) const
{
    const Input& input = inputs[port];
    const Output& output = outputs[input.output];
    if (input.phase == Phase::Requesting)
        return Blocker{this, output.owner, false};
    if (input.buffer.toSend == 0 || !output.stopped)
        return std::nullopt;
    const Link link = context().link(input.output);
    const auto* next = dynamic_cast<const Crossbar*>(link.peer);
    if (next == nullptr)
        return std::nullopt;
    // Only once the latest STOP has arrived can there be no GO on the cable.
    const Input& ahead = next->inputs[link.peerPort];
    if (ahead.buffer.saidStop && ahead.stopSaidAt + inputs[input.output].cableDelay <= now)
        return Blocker{next, link.peerPort, true};
    return std::nullopt;
}

Flits Crossbar::unsentAfter(const Output& output, Cycles now) const
{
    if (output.owner == nobody)
        return 0;
    const SlackBuffer& buffer = inputs[output.owner].buffer;
    return buffer.toSend - buffer.sentBefore(now + 1);
}

std::optional<PortReading> Crossbar::readPort(int port, Cycles now) const
{
    const Output& output = outputs[port];
    SlackBuffer buffer = inputs[port].buffer;
    buffer.advanceTo(std::max(buffer.synced, now + 1));
    return output.meter.read(now, unsentAfter(output, now), output.stopped, buffer.fill);
}

void Crossbar::openWindow(Cycles now)
{
    windowStart = now;
    for (Output& output : outputs)
        output.meter.open(now, unsentAfter(output, now), output.stopped);
}

void Crossbar::closeWindow(Cycles now)
{
    const Signal linkUse = context().signal("linkUse");
    const Signal timeStopped = context().signal("timeStopped");
    const bool recordPorts = context().boolParameter("recordPorts");
    for (int port = 0; port < static_cast<int>(outputs.size()); ++port) {
        if (inputs[port].cableDelay == 0)
            continue;
        const Output& output = outputs[port];
        const LinkUse use =
            output.meter.close(now, now - windowStart, unsentAfter(output, now), output.stopped);
        emit(linkUse, use.sending);
        emit(timeStopped, use.stopped);
        if (recordPorts) {
            const std::string index = "[" + std::to_string(port) + "]";
            context().recordScalar("linkUse" + index, use.sending, "");
            context().recordScalar("timeStopped" + index, use.stopped, "");
        }
    }
}

std::string Crossbar::describeInput(int port) const
{
    const Input& input = inputs[port];
    SlackBuffer buffer = input.buffer;
    buffer.advanceTo(std::max(buffer.synced, context().now()));
    std::string text = std::to_string(buffer.fill) + " of " + std::to_string(input.capacity) + " B";
    if (input.phase == Phase::Requesting)
        text += ", waits for output " + std::to_string(input.output);
    else if (buffer.toSend > 0)
        text += ", " + std::to_string(buffer.toSend) + " B to go on output " + std::to_string(input.output);
    return buffer.saidStop ? text + ", said STOP" : text;
}

void Crossbar::refreshDisplay()
{
    for (int port = 0; port < static_cast<int>(outputs.size()); ++port)
        displayStopped(context(), port, outputs[port].stopped);
}

const char* Crossbar::messageName(int port, const Message& message) const
{
    return symbolName(port, message);
}

} // namespace cowsim
