#include "cowsim/infiniband/InfinibandNic.h"

#include "cowsim/kernel/Registry.h"
#include "cowsim/net/Ports.h"

#include <utility>

namespace cowsim::infiniband {

COWSIM_MODEL(InfinibandNic);

namespace {

/// A packet leaves a host on the lane of its next step.
int firstLane(const Route& route)
{
    return route.flits.empty() ? 0 : laneOf(route.flits.front());
}

} // namespace

void InfinibandNic::initialize(Stage stage)
{
    if (stage == Stage::Configure) {
        itbDelay = std::max<Cycles>(1, std::llround(static_cast<double>(cyclesParameter("itbDelay", 1)) *
                                                    doubleParameter("slowdown", 1e-3, 1e3)));
        poolSignal = context().signal("poolOccupancy");
        ports.resize(checkedPortCount(context()));
    } else if (stage == Stage::Prepare) {
        requireMapper();
        requireSubnet(*this, subnet);
    } else if (stage == Stage::Start) {
        if (selector->observesInjection())
            throw InputError(selector->context().path(),
                             "detects contention from Myrinet's STOP signal, which InfiniBand lacks; UD_ITB "
                             "and UD_ITB_50 need no detector");
        hasLanes = subnet->lanesUsed() > 1;
        steered = dynamic_cast<const SteeringSource*>(selector);
        connectPorts();
        pullFromSource(-1);
    }
}

void InfinibandNic::connectPorts()
{
    for (int index = 0; index < static_cast<int>(ports.size()); ++index) {
        Port& port = ports[index];
        const Node* peer = subnet->connect(*this, index, port.out);
        if (peer == nullptr)
            continue;
        port.works = mapper->portWorks(host, index);
        port.cableIn = incomingDelay(context(), index);
        port.peerHeadDelay = peer->headDelay();
        if (context().hasDisplay())
            context().watch("port" + std::to_string(index),
                            [this, &port] { return port.out.describe(context().now(), subnet->lanes()); });
    }
}

double InfinibandNic::cyclesPerByte() const
{
    double gbps = 0;
    for (int index = 0; index < static_cast<int>(ports.size()); ++index)
        if (mapper->portWorks(host, index))
            gbps += subnet->rateOf(context().link(index));
    return gbps > 0 ? 8000 / gbps : 0;
}

void InfinibandNic::restart(const BaselineRouter* standIn)
{
    for (Port& port : ports)
        port.routedId.reset();
    Endpoint::restart(standIn);
}

void InfinibandNic::sourceChanged()
{
    pullFromSource(context().now());
}

/// A message that is due already needs no timer: the ports wake for it when they are free.
inline void InfinibandNic::pullFromSource(Cycles now)
{
    nextLocal = source->peek();
    if (nextLocal != nullptr && nextLocal->created > now && nextLocal->created != sourceWake) {
        sourceWake = nextLocal->created;
        context().schedule(sourceWake, {SourceTimer});
    }
}

void InfinibandNic::receive(Cycles /*now*/, int index, const Message& message)
{
    if (message.kind == PacketDue) {
        auto* packet = static_cast<WirePacket*>(message.payload);
        (packet->step == packet->routeEnd ? ports[index].arrived : ports[index].entering) = packet;
    } else if (message.kind == CreditsDue) {
        ports[index].out.addCredits(laneOfCredits(message), blocksOfCredits(message));
        if (!ports[index].out.starved())
            return;
    }
    touch();
}

void InfinibandNic::decide(Cycles now)
{
    for (Port& port : ports)
        if (port.leavingBytes != 0 && port.out.freeAt() <= now)
            changePool(-std::exchange(port.leavingBytes, 0));
    for (Port& port : ports)
        takeArrivals(now, port);
    // The message after one that a port took may be for a port before it.
    const int count = static_cast<int>(ports.size());
    for (bool again = true; again;) {
        again = false;
        if (subnet->reaches)
            dropUnroutable(now);
        for (int index = 0; index < count; ++index)
            again = (serve(now, index) && (count > 1 || subnet->reaches)) || again;
    }
    for (int index = 0; index < count; ++index)
        scheduleWake(now, index);
}

inline void InfinibandNic::takeArrivals(Cycles now, Port& port)
{
    if (port.arrived != nullptr)
        receiveTail(now, port, *std::exchange(port.arrived, nullptr));
    if (port.entering == nullptr)
        return;
    WirePacket& packet = *std::exchange(port.entering, nullptr);
    ++packet.step;
    packet.headArrived = now;
    port.transits.push(packet);
    changePool(packet.wireBytes);
    tell(LogLevel::Info, packet.message->id, [&] {
        return "takes " + packet.name() + " into an ITB; it may leave from cycle " +
               std::to_string(now + itbDelay);
    });
}

/// A message takes its times from the packet that arrives last.
inline void InfinibandNic::receiveTail(Cycles now, Port& port, WirePacket& packet)
{
    Packet& message = *packet.message;
    message.wireCycles = packet.wireCycles + port.cableIn + packet.duration;
    message.itbCycles = packet.itbCycles;
    message.itbs = packet.itbs;
    if (!subnet->retire(now, packet, false))
        return;
    if (packet.steering != nullptr)
        message.route.flits = packet.ownRoute;
    deliver(now, message);
}

void InfinibandNic::changePool(std::int64_t bytes)
{
    poolBytes += bytes;
    if (windowClosed)
        return;
    poolPeak = std::max(poolPeak, poolBytes);
    if (windowOpen)
        emit(poolSignal, static_cast<double>(poolBytes));
}

void InfinibandNic::fail(Cycles now, int port)
{
    ports[port].out.fail(now + 1);
    context().schedule(now + 1, {PortTimer});
}

/// After a failure, the new routes may lead from no port to a message's destination.
void InfinibandNic::dropUnroutable(Cycles now)
{
    const Route nowhere;
    while (nextLocal != nullptr && nextLocal->created <= now) {
        for (int index = 0; index < static_cast<int>(ports.size()); ++index)
            if (localMayUse(index))
                return;
        LocalMessage local = *nextLocal;
        local.route = &nowhere;
        Packet& message = inject(now, local, 0);
        tell(LogLevel::Info, local.id,
             [&] { return "drops packet " + std::to_string(local.id) + ": no route is left"; });
        source->pop();
        pullFromSource(now);
        lose(now, message);
    }
}

inline bool InfinibandNic::localMayUse(int index) const
{
    if (nextLocal == nullptr || !ports[index].works)
        return false;
    if (nextLocal->route != nullptr)
        return nextLocal->route->sourcePort == index;
    if (subnet->reaches)
        return subnet->reaches(host, index, nextLocal->destination);
    return ports.size() == 1 || mapper->portReaches(host, index, nextLocal->destination);
}

/// Starts the port's one candidate, if it is free and has the credits. True if that took a new message.
inline bool InfinibandNic::serve(Cycles now, int index)
{
    Port& port = ports[index];
    if (port.out.freeAt() > now)
        return false;
    if (!port.transits.empty() && port.transits.first->headArrived + itbDelay <= now)
        forwardTransit(now, index);
    else if (port.message != nullptr) {
        if (hasCredits(now, index, firstLane(port.message->route), blocksOfFirst(port.unsent),
                       port.message->id))
            sendNextPart(now, index);
    } else if (localMayUse(index) && nextLocal->created <= now)
        return beginMessage(now, index);
    else
        port.out.setStarved(now, false);
    return false;
}

inline bool InfinibandNic::hasCredits(Cycles now, int index, int lane, std::int32_t blocks, std::int64_t id)
{
    Transmitter& out = ports[index].out;
    if (out.creditsAt(now, lane) >= blocks)
        return true;
    if (!out.starved())
        tell(LogLevel::Detail, id, [&] {
            return "packet " + std::to_string(id) + " waits for credits: lane " + std::to_string(lane) +
                   " of the switch's input is full";
        });
    out.setStarved(now, true);
    return false;
}

void InfinibandNic::forwardTransit(Cycles now, int index)
{
    Port& port = ports[index];
    WirePacket& packet = *port.transits.first;
    const int lane = laneOf(*packet.step);
    if (!hasCredits(now, index, lane, packet.blocks, packet.message->id))
        return;
    port.transits.pop();
    port.leavingBytes = packet.wireBytes;
    ++packet.itbs;
    packet.itbCycles += port.cableIn + now - packet.headArrived;
    tell(LogLevel::Info, packet.message->id, [&] { return "sends " + packet.name() + " on from its ITB"; });
    start(now, index, packet, lane);
}

inline bool InfinibandNic::beginMessage(Cycles now, int index)
{
    Port& port = ports[index];
    LocalMessage local = *nextLocal;
    if (local.route == nullptr && hasLanes) {
        if (port.routedId != local.id) {
            port.routedId = local.id;
            chooseRoute(local, index, port.nextRoute);
        }
        local.route = &port.nextRoute;
    }
    const int lane = local.route == nullptr ? 0 : firstLane(*local.route);
    if (!hasCredits(now, index, lane, blocksOfFirst(local.bytes), local.id))
        return false;
    for (Port& each : ports)
        each.routedId.reset();
    port.message = &inject(now, local, index);
    port.steering = steered != nullptr && port.message->route.flits.empty() ? &steered->steering() : nullptr;
    port.unsent = local.bytes;
    port.nextPart = 0;
    port.timeSent = 0;
    port.whole = nullptr;
    if (local.bytes > subnet->mtu()) {
        port.whole = subnet->reassemblies.acquire();
        *port.whole = {(local.bytes - 1) / subnet->mtu() + 1, false};
    }
    source->pop();
    pullFromSource(now);
    sendNextPart(now, index);
    return true;
}

inline void InfinibandNic::sendNextPart(Cycles now, int index)
{
    Port& port = ports[index];
    const Route& route = port.message->route;
    const Flits payload = std::min(port.unsent, subnet->mtu());
    WirePacket& packet = *subnet->packets.acquire();
    packet.message = port.message;
    packet.whole = port.whole;
    packet.steering = port.steering;
    if (port.steering != nullptr) {
        packet.ownRoute.clear();
        packet.refusals = 0;
    }
    packet.part = port.nextPart++;
    packet.step = route.flits.data();
    packet.routeEnd = packet.step + route.flits.size();
    packet.wireBytes = subnet->wireBytesOf(payload);
    packet.blocks = subnet->blocksOf(packet.wireBytes);
    packet.gbps = port.out.rate();
    packet.duration = port.out.timeOf(packet.wireBytes);
    packet.wireCycles = port.timeSent;
    packet.itbCycles = 0;
    packet.itbs = 0;
    port.timeSent += packet.duration;
    port.unsent -= payload;
    if (port.unsent == 0)
        port.message = nullptr;
    start(now, index, packet, firstLane(route));
}

inline void InfinibandNic::start(Cycles now, int index, WirePacket& packet, int lane)
{
    ports[index].out.start(now, packet, lane);
    if (!ports[index].out.isDown()) {
        context().send(index, {PacketDue, 0, &packet}, ports[index].peerHeadDelay);
        return;
    }
    tell(LogLevel::Info, packet.message->id,
         [&] { return "drops " + packet.name() + ": the cable has failed"; });
    subnet->retire(now, packet, true);
}

/// Leaves out messages that are created later: the source's own timer covers those.
inline void InfinibandNic::scheduleWake(Cycles now, int index)
{
    Port& port = ports[index];
    const Cycles free = port.out.freeAt();
    Cycles wake = never;
    if (port.out.starved())
        wake = port.out.nextBookedCredits();
    else if (free > now && (port.message != nullptr || port.leavingBytes != 0 ||
                            (localMayUse(index) && nextLocal->created <= now)))
        wake = free;
    if (!port.transits.empty())
        if (const Cycles ready = std::max(free, port.transits.first->headArrived + itbDelay); ready > now)
            wake = std::min(wake, ready);
    if (wake != port.wake && wake != never) {
        port.wake = wake;
        context().schedule(wake, {PortTimer});
    }
}

void InfinibandNic::openWindow(Cycles now)
{
    windowStart = now;
    windowOpen = true;
    poolPeak = 0;
    changePool(0);
    for (Port& port : ports)
        port.out.openWindow(now);
}

void InfinibandNic::closeWindow(Cycles now)
{
    windowClosed = true;
    const Signal linkUseSignal = context().signal("linkUse");
    const Signal timeStoppedSignal = context().signal("timeStopped");
    for (const Port& port : ports) {
        if (port.works) {
            windowUse.push_back(port.out.closeWindow(now, now - windowStart));
            emit(linkUseSignal, windowUse.back().sending);
            emit(timeStoppedSignal, windowUse.back().stopped);
        }
    }
}

std::optional<PortReading> InfinibandNic::readPort(int port, Cycles now) const
{
    return ports[port].out.read(now, poolBytes);
}

void InfinibandNic::refreshDisplay()
{
    for (int index = 0; index < static_cast<int>(ports.size()); ++index)
        ports[index].out.display(context(), index, subnet->lanes());
}

} // namespace cowsim::infiniband
