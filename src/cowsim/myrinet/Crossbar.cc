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
        arbiterHearsAll = !arbiter->keepsOnlyLastWinner();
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
    for (int port = 0; port < ports; ++port)
        outputs[port].outlet = outletOf(port);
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
        const Cycles cableDelay = incomingDelay(context(), port);
        const Cycles peak = marks.stop + cableDelay + context().link(port).delay;
        if (peak > largestBuffer)
            throw InputError(context().path(), "the cable on port " + std::to_string(port) +
                                                   " needs a slack buffer over the limit of 256 MiB");
        if (given != 0 && given < peak)
            refuse("slackBuffer", "would overflow: port " + std::to_string(port) + " needs " +
                                      std::to_string(peak) + " B, the STOP mark + 2 x the cable delay");
        input.cableDelay = static_cast<std::int32_t>(cableDelay);
        input.capacity = static_cast<Flits>(given != 0 ? given : std::max(least, peak));
    }
}

void Crossbar::restart()
{
    arbiter->reset(static_cast<int>(outputs.size()));
    for (Output& output : outputs)
        output.owner = nobody;
}

void Crossbar::receive(Cycles now, int port, const Message& message)
{
    if (port == timerPort) {
        if (inputs[message.value].wake != now)
            return;
        dueInputs.insert(message.value);
    } else if (message.kind == Head && heldInput == nobody && !isTelling()) {
        heldInput = static_cast<PortNumber>(port);
        heldWorm = wormOf(message);
        // These can come from memory while the cycle's other events arrive.
        __builtin_prefetch(&inputs[port]);
        __builtin_prefetch(&outputs[heldWorm.output]);
    } else
        return latch(now, port, message);
    decideSoon(now);
}

inline Crossbar::Worm Crossbar::wormOf(const Message& head)
{
    auto* packet = static_cast<Packet*>(head.payload);
    return {packet, head.value, packet->leadingFlit(head.value)};
}

[[gnu::flatten]] void Crossbar::latch(Cycles now, int port, const Message& message)
{
    if (message.kind == Head) {
        if (isTelling())
            tellArrival(now, port, wormOf(message));
        latchHead(now, port, wormOf(message));
    } else if (message.kind == Stop || message.kind == Go)
        setStopped(now, port, message.kind == Stop);
    else {
        catchUp(inputs[port], now);
        inputs[port].buffer.arrivalsPaused = message.kind == Pause;
        dueInputs.insert(port);
    }
    decideSoon(now);
}

inline void Crossbar::latchHead(Cycles now, int port, const Worm& worm)
{
    Input& input = inputs[port];
    catchUp(input, now);
    assert(input.buffer.toArrive == 0);
    input.worms.push(worm);
    input.buffer.toArrive = worm.length;
    dueInputs.insert(port);
}

inline void Crossbar::setStopped(Cycles now, int port, bool stopped)
{
    Output& output = outputs[port];
    output.stopped = stopped;
    if (stopped)
        output.meter.stopArrived(now);
    else
        output.meter.goArrived(now);
    if (output.isHeld(now))
        dueInputs.insert(output.owner);
}

inline void Crossbar::catchUp(Input& input, Cycles now)
{
    if (input.buffer.synced < now)
        input.buffer.advanceTo(now);
}

void Crossbar::decide(Cycles now)
{
    if (heldInput != nobody && dueInputs.empty() && isClear(now, inputs[heldInput], outputs[heldWorm.output]))
        passHead(now);
    else
        runDuePorts(now);
}

inline bool Crossbar::isClear(Cycles now, const Input& input, const Output& output)
{
    return input.worms.empty() && std::max(input.buffer.freeAt(), output.freeAt) <= now;
}

/// The common cycle: a head, and nothing else, meets an empty input and a free output. No input waits
/// for an output that is found free here, or its owner would have woken in this cycle.
[[gnu::flatten]] void Crossbar::passHead(Cycles now)
{
    const int port = std::exchange(heldInput, nobody);
    const Worm worm = heldWorm;
    Input& input = inputs[port];
    Output& output = outputs[worm.output];
    assert(output.firstRequest == nobody && !input.buffer.arrivalsPaused && !input.buffer.saidStop);
    if (arbiterHearsAll)
        arbiter->grantAlone(worm.output, port);
    SlackBuffer& buffer = input.buffer;
    buffer = {now + 1, now + routingDelay, 0, worm.length - 1, worm.length - 1};
    output.freeAt = buffer.freeAt();
    const Cycles wake = buffer.nextSymbol(marks, output.stopped);
    connect(now, port, worm);
    setWake(port, wake);
}

[[gnu::flatten]] void Crossbar::runDuePorts(Cycles now)
{
    if (heldInput != nobody)
        latchHead(now, std::exchange(heldInput, nobody), heldWorm);
    PortSet dueOutputs;
    dueInputs.forEach([&](int port) { runCycle(now, port, dueOutputs); });
    // A grant takes effect a routing delay later, so it may follow this cycle's forwarding.
    dueOutputs.forEach([this, now](int port) { arbitrate(now, port); });
    dueInputs.forEach([this](int port) { scheduleWake(port); });
    dueInputs = {};
}

inline void Crossbar::runCycle(Cycles now, int port, PortSet& dueOutputs)
{
    Input& input = inputs[port];
    SlackBuffer& buffer = input.buffer;
    buffer.advanceTo(now);
    buffer.synced = now + 1;

    if (buffer.arriving() > 0) {
        --buffer.toArrive;
        ++buffer.fill;
    }

    if (input.phase == Phase::Connected && buffer.toSend == 0) {
        input.phase = Phase::Idle;
        if (outputs[input.output].firstRequest != nobody)
            dueOutputs.insert(input.output);
    }
    if (input.phase == Phase::Idle && buffer.fill > 0) {
        --buffer.fill;
        request(port);
        dueOutputs.insert(input.output);
    } else if (input.phase == Phase::Connected && now >= buffer.ready) {
        const Output& output = outputs[input.output];
        const bool sends = buffer.fill > 0 && !output.stopped;
        if (sends == buffer.saidPause) {
            buffer.saidPause = !sends;
            sendOn(output.outlet, {sends ? Resume : Pause}, 0);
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
        sendOn(outputs[port].outlet, {buffer.saidStop ? Stop : Go}, 0);
    }
}

inline void Crossbar::request(int port)
{
    Input& input = inputs[port];
    input.phase = Phase::Requesting;
    input.output = static_cast<PortNumber>(input.worms.front().output);
    input.nextRequest = nobody;
    Output& output = outputs[input.output];
    PortNumber& end =
        output.firstRequest == nobody ? output.firstRequest : inputs[output.lastRequest].nextRequest;
    end = output.lastRequest = static_cast<PortNumber>(port);
}

inline void Crossbar::arbitrate(Cycles now, int port)
{
    Output& output = outputs[port];
    if (!output.isHeld(now)) {
        const int winner = takeWinner(port);
        Input& input = inputs[winner];
        const Worm worm = input.worms.front();
        input.worms.pop();
        input.buffer.ready = now + routingDelay;
        input.buffer.toSend = worm.length - 1;
        connect(now, winner, worm);
    }
    if (isTelling())
        tellWaits(port);
    if (!dueInputs.contains(output.owner))
        scheduleWake(output.owner);
}

/// Takes one input off an output's list of requests.
inline int Crossbar::takeWinner(int port)
{
    Output& output = outputs[port];
    if (output.firstRequest != output.lastRequest || arbiterHearsAll)
        return askArbiter(port);
    return std::exchange(output.firstRequest, nobody);
}

int Crossbar::askArbiter(int port)
{
    Output& output = outputs[port];
    contest.clear();
    for (int input = output.firstRequest; input != nobody; input = inputs[input].nextRequest)
        contest.push_back(input);
    if (!arbiterHearsAll && output.owner != nobody)
        arbiter->grantAlone(port, output.owner);
    const std::size_t place = arbiter->grant(port, contest);
    const int winner = contest[place];
    (place == 0 ? output.firstRequest : inputs[contest[place - 1]].nextRequest) = inputs[winner].nextRequest;
    if (place > 0 && winner == output.lastRequest)
        output.lastRequest = static_cast<PortNumber>(contest[place - 1]);
    return winner;
}

inline void Crossbar::connect(Cycles now, int port, const Worm& worm)
{
    Input& input = inputs[port];
    Output& output = outputs[worm.output];
    output.owner = static_cast<PortNumber>(port);
    input.output = static_cast<PortNumber>(worm.output);
    input.phase = Phase::Connected;
    worm.packet->wireCycles += input.cableDelay + routingDelay;
    output.meter.packetStarted(worm.length - 1);
    sendOn(output.outlet, {Head, worm.length - 1, worm.packet}, routingDelay);
    if (isTelling())
        tellGrant(now, port, worm);
    outputGranted(now, port, worm.output, *worm.packet);
}

inline void Crossbar::scheduleWake(int port)
{
    Input& input = inputs[port];
    Output& output = outputs[input.output];
    Cycles wake = input.buffer.nextSymbol(marks, output.stopped);
    if (input.phase == Phase::Connected) {
        output.freeAt = input.buffer.freeAt();
        if (!input.worms.empty() || output.firstRequest != nobody)
            wake = std::min(wake, output.freeAt);
    }
    setWake(port, wake);
}

inline void Crossbar::setWake(int port, Cycles wake)
{
    Input& input = inputs[port];
    if (wake != input.wake) {
        input.wake = wake;
        if (wake != never)
            startTimer(wake, {0, port});
    }
}

std::optional<Crossbar::Blocker> Crossbar::blockedBy(int port, Cycles now) const
{
    const Input& input = inputs[port];
    const Output& output = outputs[input.output];
    if (input.phase == Phase::Requesting)
        return Blocker{this, output.owner, false};
    if (input.buffer.freeAt() <= now + 1 || !output.stopped)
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
    if (!output.isHeld(now))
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
