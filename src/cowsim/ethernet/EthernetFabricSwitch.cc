#include "cowsim/ethernet/EthernetFabricSwitch.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Ports.h"

#include <algorithm>
#include <utility>

namespace cowsim::ethernet {

COWSIM_MODEL(EthernetFabricSwitch);

void EthernetFabricSwitch::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        routingDelay = cyclesParameter("routingDelay");
        portBuffer = intParameter("portBuffer", 1, std::int64_t{1} << 40U);
        ports.resize(checkedPortCount(context()));
        dropSignal = context().signal("drops");
        pauseSignal = context().signal("pauses");
    } else if (stage == Stage::Prepare) {
        requireLan(*this);
        connectPorts();
    }
}

void EthernetFabricSwitch::connectPorts()
{
    for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
        ports[index].out.connect(context(), index, *lan);
        if (context().link(index).peer == nullptr)
            continue;
        setMarks(index);
        if (context().hasDisplay())
            context().watch("port" + std::to_string(index), [&port = ports[index]] {
                return std::to_string(port.held) + " B in its buffer" + (port.pausing ? ", pausing" : "") +
                       (port.out.isPaused() ? ", paused" : "");
            });
    }
}

/// The headroom takes what may still come after a PAUSE: the frame that passed the mark, a round trip of
/// the cable, and the frame that the sender has just begun.
void EthernetFabricSwitch::setMarks(int index)
{
    Port& port = ports[index];
    const std::int64_t frame = wireBytes(lan->mtu()) - preamble;
    const Cycles roundTrip = incomingDelay(context(), index) + context().link(index).delay;
    const auto onCable = std::llround(std::ceil(static_cast<double>(roundTrip) * port.out.gbps() / 8000));
    const std::int64_t headroom = lan->pauses() ? 2 * frame + onCable : 0;
    if (portBuffer < headroom + frame)
        refuse("portBuffer", "is " + std::to_string(portBuffer) + " B, but port " + std::to_string(index) +
                                 " needs " + std::to_string(headroom + frame) + " B for " +
                                 (lan->pauses() ? "a frame and what arrives after a PAUSE" : "one frame"));
    port.pauseAbove = portBuffer - headroom;
    port.resumeAt = std::max(port.pauseAbove - headroom, port.pauseAbove / 2);
}

void EthernetFabricSwitch::receive(Cycles now, int index, const Message& message)
{
    if (message.kind == FrameDue) {
        ports[index].arrived = static_cast<WireFrame*>(message.payload);
        dueInputs.push_back(index);
    } else if (message.kind == Wake)
        dueOutputs.push_back(message.value);
    else {
        ports[index].out.setPaused(now, message.kind == Pause);
        dueOutputs.push_back(index);
    }
    touch();
}

void EthernetFabricSwitch::decide(Cycles now)
{
    for (const int index : dueOutputs)
        release(now, ports[index]);
    std::sort(dueInputs.begin(), dueInputs.end());
    for (const int index : dueInputs)
        if (ports[index].arrived != nullptr)
            admit(now, index, *std::exchange(ports[index].arrived, nullptr));
    std::sort(dueOutputs.begin(), dueOutputs.end());
    for (const int index : dueOutputs)
        serve(now, index);
    if (lan->pauses())
        for (const int index : dueInputs)
            controlFlow(now, index);
    dueInputs.clear();
    dueOutputs.clear();
}

void EthernetFabricSwitch::release(Cycles now, Port& output)
{
    if (output.leavingBytes == 0 || output.out.freeAt() > now)
        return;
    ports[output.leavingInput].held -= std::exchange(output.leavingBytes, 0);
    dueInputs.push_back(output.leavingInput);
}

void EthernetFabricSwitch::admit(Cycles now, int input, WireFrame& frame)
{
    std::int64_t& held = ports[input].held;
    if (held + frame.bytes() > portBuffer) {
        tell(LogLevel::Info, frame.id(), [&] {
            return "drops " + frame.name() + ": the buffer of port " + std::to_string(input) +
                   " is full, so the packet is lost";
        });
        emit(dropSignal, input);
        lan->retire(now, frame, true);
        return;
    }
    held += frame.bytes();
    peakBuffer = std::max(peakBuffer, held);
    const int index = portOf(frame.train->packet->route.flits[frame.linksPassed - 1]);
    frame.input = input;
    frame.ready = now + routingDelay;
    frame.ideal += routingDelay;
    tell(LogLevel::Detail, frame.id(), [&] {
        return "stores " + frame.name() + " from port " + std::to_string(input) + " for port " +
               std::to_string(index) + obstacle(ports[index], frame);
    });
    ports[index].waiting.push(frame);
    dueOutputs.push_back(index);
}

std::string EthernetFabricSwitch::obstacle(const Port& output, const WireFrame& frame)
{
    std::string text;
    if (output.waiting.last != nullptr)
        text = "; it is queued behind " + output.waiting.last->name();
    else if (output.out.freeAt() > frame.ready)
        text = "; it waits for packet " + std::to_string(output.leavingId) + " until cycle " +
               std::to_string(output.out.freeAt());
    return output.out.isPaused() ? text + "; that port waits for a PAUSE to end" : text;
}

void EthernetFabricSwitch::serve(Cycles now, int index)
{
    Port& port = ports[index];
    if (port.out.freeAt() > now || port.out.isPaused() || port.waiting.first == nullptr)
        return;
    WireFrame& frame = *port.waiting.first;
    if (frame.ready > now) {
        port.out.wakeAt(frame.ready);
        return;
    }
    port.waiting.pop();
    tell(LogLevel::Detail, frame.id(), [&] {
        return "sends " + frame.name() + " by port " + std::to_string(index) +
               (now > frame.ready ? ", after a wait of " + std::to_string(now - frame.ready) + " cycles"
                                  : "");
    });
    port.leavingBytes = frame.bytes();
    port.leavingInput = frame.input;
    port.leavingId = frame.id();
    port.out.start(now, frame);
    port.out.wakeAt(port.out.freeAt());
}

void EthernetFabricSwitch::controlFlow(Cycles now, int index)
{
    Port& port = ports[index];
    const bool pauses = port.held > (port.pausing ? port.resumeAt : port.pauseAbove);
    if (pauses == port.pausing)
        return;
    port.pausing = pauses;
    port.heardAt = now + context().link(index).delay;
    context().send(index, {pauses ? Pause : Resume}, 0);
    if (pauses) {
        ++lan->pausesSent;
        emit(pauseSignal, index);
    }
}

void EthernetFabricSwitch::openWindow(Cycles now)
{
    for (Port& port : ports)
        port.out.openWindow(now);
}

void EthernetFabricSwitch::closeWindow(Cycles now)
{
    const bool recordPorts = context().boolParameter("recordPorts");
    for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
        if (context().link(index).peer == nullptr)
            continue;
        const LinkUse use = ports[index].out.closeWindow(now);
        for (const auto& [name, share] : {std::pair("linkUse", use.sending), {"timeStopped", use.stopped}}) {
            emit(context().signal(name), share);
            if (recordPorts)
                context().recordScalar(std::string(name) + "[" + std::to_string(index) + "]", share, "");
        }
    }
}

std::optional<PortReading> EthernetFabricSwitch::readPort(int index, Cycles now) const
{
    return ports[index].out.read(now, ports[index].held);
}

void EthernetFabricSwitch::finish()
{
    context().recordScalar("peakBuffer", static_cast<double>(peakBuffer), "B");
}

void EthernetFabricSwitch::refreshDisplay()
{
    for (int index = 0; index < static_cast<int>(ports.size()); ++index)
        displayStopped(context(), index, ports[index].out.isPaused());
}

} // namespace cowsim::ethernet
