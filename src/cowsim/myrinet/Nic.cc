#include "cowsim/myrinet/Nic.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/myrinet/Symbol.h"
#include "cowsim/net/Ports.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace cowsim {

COWSIM_MODEL(Nic);

inline Flits Nic::Port::sentBefore(Cycles now) const
{
    return saidPause ? 0 : static_cast<Flits>(std::min<Cycles>(toSend, now - synced));
}

inline void Nic::Port::advanceTo(Cycles now)
{
    if (!arrivalsPaused)
        toArrive -= static_cast<Flits>(std::min<Cycles>(toArrive, now - synced));
    toSend -= sentBefore(now);
    synced = now;
}

void Nic::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        trailer = static_cast<Flits>(intParameter("trailerBytes", 1, 65536));
        delayFromCreation = context().boolParameter("delayFromCreation");
        ports.resize(checkedPortCount(context()));
        hasOnePort = ports.size() == 1;
        firmware = &find<Firmware>("^.firmware", "firmware");
        firmware->servePorts(context().portCount());
    } else if (stage == Stage::Prepare) {
        requireMapper();
        for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
            // A switch refuses a cable of more cycles than this holds.
            ports[index].cableDelay = static_cast<std::int32_t>(incomingDelay(context(), index));
            ports[index].outlet = outletOf(index);
            ports[index].works = mapper->portWorks(host, index);
            if (context().hasDisplay())
                context().watch("port" + std::to_string(index),
                                [this, index] { return describePort(index); });
        }
    } else if (stage == Stage::Start) {
        selectorObserves = selector->observesInjection();
        firmwarePaces = firmware->pacesHost();
        pullFromSource(-1);
    }
}

void Nic::restart(const BaselineRouter* standIn)
{
    // A tail that nothing waited for is noticed late, and would pass for a long injection delay.
    for (Port& port : ports)
        if (port.outgoing == Outgoing::Local)
            port.outgoing = Outgoing::Nothing;
    Endpoint::restart(standIn);
    firmware->restart();
    heldUntil = 0;
    selectorObserves = baseline == nullptr && selector->observesInjection();
}

void Nic::sourceChanged()
{
    pullFromSource(context().now());
}

/// A message that is due already needs no timer: the ports wake for it when they are free.
inline void Nic::pullFromSource(Cycles now)
{
    nextLocal = source->peek();
    if (nextLocal != nullptr && nextLocal->created > now)
        wakeAt(sourceWake, nextLocal->created, CycleTimer);
}

void Nic::receive(Cycles now, int index, const Message& message)
{
    if (index != timerPort && !latch(now, index, message))
        return;
    // In a large network these have left the cache. They can come while the other events arrive.
    __builtin_prefetch(ports.data());
    __builtin_prefetch(source);
    if (index != timerPort || message.kind != TailTimer) {
        onlyTailsDue = false;
        __builtin_prefetch(nextLocal);
    }
    decideSoon(now);
}

/// False if the symbol needs no decision, as for the head of a packet that ends here.
inline bool Nic::latch(Cycles now, int index, const Message& message)
{
    Port& port = ports[index];
    port.advanceTo(now);
    switch (message.kind) {
    case Head:
        assert(port.toArrive == 0);
        port.arriving = static_cast<Packet*>(message.payload);
        port.toArrive = message.value;
        port.incoming = Firmware::isInTransit(*port.arriving, message.value) ? Incoming::MarkerDue
                                                                             : Incoming::ForThisHost;
        port.cutThrough = false;
        if (port.incoming == Incoming::ForThisHost && port.toArrive > 1) {
            wakeAt(port.receiveWake, now + port.toArrive - 1, TailTimer);
            return false;
        }
        __builtin_prefetch(firmware);
        break;
    case Stop:
        port.stopped = true;
        port.meter.stopArrived(now);
        break;
    case Go:
        port.stopped = false;
        port.meter.goArrived(now);
        break;
    default: port.arrivalsPaused = message.kind == Pause;
    }
    return true;
}

void Nic::decide(Cycles now)
{
    if (!hasOnePort)
        decideOnSeveralPorts(now);
    else if (std::exchange(onlyTailsDue, true))
        deliverTails(now, 1);
    else
        runCycleOnOnePort(now);
}

/// The compiler drops the loops over ports here.
[[gnu::flatten]] void Nic::runCycleOnOnePort(Cycles now)
{
    runCycle(now, 1);
}

void Nic::decideOnSeveralPorts(Cycles now)
{
    if (std::exchange(onlyTailsDue, true))
        deliverTails(now, static_cast<int>(ports.size()));
    else
        runCycle(now, static_cast<int>(ports.size()));
}

/// A delivery leaves the sending side as it is.
inline void Nic::deliverTails(Cycles now, int count)
{
    for (int index = 0; index < count; ++index) {
        Port& port = ports[index];
        port.advanceTo(now);
        if (port.toArrive == 1 && !port.arrivalsPaused && port.incoming == Incoming::ForThisHost)
            receiveFlit(now, index);
    }
}

inline void Nic::runCycle(Cycles now, int count)
{
    for (int index = 0; index < count; ++index) {
        Port& port = ports[index];
        port.advanceTo(now);
        port.synced = now + 1;
        if (port.outgoing != Outgoing::Nothing && port.toSend == 0)
            finishSending(now, port);
    }
    for (int index = 0; index < count; ++index)
        if (ports[index].toArrive > 0 && !ports[index].arrivalsPaused)
            receiveFlit(now, index);
    for (int index = 0; index < count; ++index) {
        if (ports[index].outgoing == Outgoing::Nothing)
            takePacket(now, index);
        if (ports[index].toSend > 0)
            sendFlit(index);
    }
    for (int index = 0; index < count; ++index) {
        Port& port = ports[index];
        const bool tailMatters = port.incoming != Incoming::IntoPool;
        if (tailMatters && port.toArrive > 0 && !port.arrivalsPaused)
            wakeAt(port.receiveWake, now + port.toArrive,
                   port.incoming == Incoming::ForThisHost ? TailTimer : CycleTimer);
        wakeAt(port.sendWake, nextSendWake(index), CycleTimer);
    }
}

/// Whenever this has an effect, the NIC has woken in the cycle after the tail.
inline void Nic::finishSending(Cycles now, Port& port)
{
    if (port.outgoing == Outgoing::FromPool)
        firmware->release(port.sendLength);
    else if (port.outgoing == Outgoing::Local && selectorObserves)
        selector->packetSent(now - port.delayFrom, port.sendLength);
    port.outgoing = Outgoing::Nothing;
    port.cutThrough = false;
}

inline void Nic::receiveFlit(Cycles now, int index)
{
    Port& port = ports[index];
    --port.toArrive;
    if (port.incoming == Incoming::MarkerDue) {
        const bool cutsThrough = firmware->markerArrived(now, index, *port.arriving, port.toArrive);
        port.incoming = cutsThrough ? Incoming::IntoPool : Incoming::IntoHostMemory;
        port.transitReady = firmware->nextReady(index);
    } else if (port.toArrive == 0 && port.incoming == Incoming::ForThisHost) {
        port.arriving->wireCycles += port.cableDelay + trailer + port.arriving->payloadBytes - 1;
        if (firmwarePaces)
            firmware->localArrived(now, *port.arriving);
        deliver(now, *port.arriving);
    } else if (port.toArrive == 0 && port.incoming == Incoming::IntoHostMemory) {
        firmware->tailArrived(now, index);
        port.transitReady = firmware->nextReady(index);
    }
}

inline bool Nic::localMayUse(int index) const
{
    if (nextLocal == nullptr || !ports[index].works)
        return false;
    if (nextLocal->route != nullptr)
        return nextLocal->route->sourcePort == index;
    return hasOnePort || mapper->portReaches(host, index, nextLocal->destination);
}

bool Nic::isHeldBack(Cycles now)
{
    heldUntil = firmware->nextLocal();
    if (heldUntil > now)
        wakeAt(sourceWake, heldUntil, CycleTimer);
    return heldUntil > now;
}

inline void Nic::takePacket(Cycles now, int index)
{
    Port& port = ports[index];
    const bool localWaits =
        localMayUse(index) && nextLocal->created <= now && !(firmwarePaces && isHeldBack(now));
    Packet* packet = port.transitReady <= now ? takeFromFirmware(now, index, localWaits) : nullptr;
    if (packet == nullptr) {
        if (!localWaits)
            return;
        packet = &buildLocalPacket(now, index);
        port.outgoing = Outgoing::Local;
        port.toSend = packet->wireLength;
    }
    port.sendingId = packet->id;
    port.delayFrom = delayFromCreation ? packet->created : now;
    port.sendLength = port.toSend;
    port.meter.packetStarted(port.toSend);
    sendOn(port.outlet, {Head, port.toSend, packet}, 0);
}

Packet* Nic::takeFromFirmware(Cycles now, int index, bool localWaits)
{
    Port& port = ports[index];
    const std::optional<Firmware::Transit> transit = firmware->reinject(now, index, localWaits);
    port.transitReady = firmware->nextReady(index);
    if (!transit)
        return nullptr;
    Packet& packet = *transit->packet;
    ++packet.itbs;
    packet.itbCycles += port.cableDelay + now - transit->markerArrived;
    port.outgoing = transit->placement.inPool ? Outgoing::FromPool : Outgoing::FromHostMemory;
    port.cutThrough = &packet == port.arriving && port.incoming == Incoming::IntoPool;
    port.toSend = transit->length;
    tell(LogLevel::Info, packet.id, [&] {
        const Cycles waited = now - transit->ready;
        return "ITB: re-injects packet " + std::to_string(packet.id) +
               (waited > 0 ? ", after waiting " + std::to_string(waited) + " cycles for packet " +
                                 std::to_string(port.sendingId) + " to leave"
                           : "");
    });
    return &packet;
}

Packet& Nic::buildLocalPacket(Cycles now, int index)
{
    Packet& packet = inject(now, *nextLocal, index);
    packet.wireLength = static_cast<Flits>(packet.route.flits.size()) + trailer + packet.payloadBytes;
    packet.notice = 0;
    if (firmwarePaces)
        firmware->localLeaves(now, packet);
    if (isTelling() && packet.created < now)
        tell(LogLevel::Detail, packet.id, [&] {
            return "packet " + std::to_string(packet.id) + " has waited in the source queue since cycle " +
                   std::to_string(packet.created) + ", last for packet " +
                   std::to_string(ports[index].sendingId);
        });
    source->pop();
    pullFromSource(now);
    return packet;
}

inline void Nic::sendFlit(int index)
{
    Port& port = ports[index];
    const bool sends = !port.stopped && (!port.cutThrough || port.toSend > port.toArrive);
    if (sends == port.saidPause) {
        port.saidPause = !sends;
        sendOn(port.outlet, {sends ? Resume : Pause}, 0);
        tell(LogLevel::Detail, port.sendingId, [&] {
            return "packet " + std::to_string(port.sendingId) +
                   (sends          ? " moves again"
                    : port.stopped ? " waits: the switch's buffer is full (STOP)"
                                   : " waits for its own flits to catch up");
        });
    }
    if (sends)
        --port.toSend;
}

/// Leaves out messages that are created after the port is free: the source's own timer covers those.
inline Cycles Nic::nextSendWake(int index) const
{
    const Port& port = ports[index];
    if (port.saidPause)
        return never;
    if (port.cutThrough && port.arrivalsPaused && port.toArrive > 0)
        return port.synced + port.toSend - port.toArrive;
    const Cycles free = port.synced + port.toSend;
    const bool tailMatters =
        port.outgoing == Outgoing::FromPool || (port.outgoing == Outgoing::Local && selectorObserves);
    if (tailMatters || (localMayUse(index) && std::max(nextLocal->created, heldUntil) < free))
        return free;
    return std::max(free, port.transitReady);
}

inline void Nic::wakeAt(Cycles& timer, Cycles wake, Timer kind)
{
    if (wake != timer && wake != never) {
        timer = wake;
        startTimer(wake, {kind});
    }
}

std::optional<PortReading> Nic::readPort(int index, Cycles now) const
{
    const Port& port = ports[index];
    return port.meter.read(now, port.toSend - port.sentBefore(now + 1), port.stopped);
}

void Nic::openWindow(Cycles now)
{
    windowStart = now;
    for (Port& port : ports)
        port.meter.open(now, port.toSend - port.sentBefore(now + 1), port.stopped);
}

void Nic::closeWindow(Cycles now)
{
    const Signal linkUseSignal = context().signal("linkUse");
    const Signal timeStoppedSignal = context().signal("timeStopped");
    for (const Port& port : ports) {
        if (!port.works)
            continue;
        const LinkUse use =
            port.meter.close(now, now - windowStart, port.toSend - port.sentBefore(now + 1), port.stopped);
        windowUse.push_back(use);
        emit(linkUseSignal, use.sending);
        emit(timeStoppedSignal, use.stopped);
    }
}

std::string Nic::describePort(int index) const
{
    Port port = ports[index];
    port.advanceTo(std::max(port.synced, context().now()));
    return std::to_string(port.toSend) + " B to send, " + std::to_string(port.toArrive) + " B to arrive" +
           (port.transitReady == never ? "" : ", an in-transit packet waits") +
           (port.stopped ? ", stopped" : "");
}

void Nic::refreshDisplay()
{
    for (int index = 0; index < static_cast<int>(ports.size()); ++index)
        displayStopped(context(), index, ports[index].stopped);
}

const char* Nic::messageName(int port, const Message& message) const
{
    return symbolName(port, message);
}

} // namespace cowsim
