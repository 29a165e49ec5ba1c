// The way of a packet through a switch.

#include "cowsim/infiniband/InfinibandSwitch.h"

namespace cowsim::infiniband {

void InfinibandSwitch::receive(Cycles now, int port, const Message& message)
{
    auto* packet = static_cast<WirePacket*>(message.payload);
    switch (message.kind) {
    case PacketDue: arrive(now, port, *packet); break;
    case CreditsDue:
        ports[port].out.addCredits(laneOfCredits(message), blocksOfCredits(message));
        if (!ports[port].out.starved())
            return;
        markDue(port);
        break;
    case PortTimer:
        if (ports[message.value].wake != now)
            return;
        markDue(message.value);
        break;
    case ReadyTimer: request(*packet); break;
    case SteerTimer: unrouted.push_back(packet); break;
    default: {
        Fifo& fifo = fifos[message.value];
        fifo.first = &fifo.behind.pop();
        unrouted.push_back(fifo.first);
    }
    }
    touch();
}

inline void InfinibandSwitch::arrive(Cycles now, int port, WirePacket& packet)
{
    packet.inPort = static_cast<std::int16_t>(port);
    packet.headArrived = now - switchDelay;
    packet.wireCycles += ports[port].cableIn + switchDelay;
    ports[port].waitingBytes += packet.wireBytes;
    if (isTelling())
        tellArrival(packet);
    if (isFifo) {
        Fifo& fifo = fifoOf(packet);
        if (fifo.first == nullptr && fifo.behind.empty() && fifo.tailLeaves > now)
            context().schedule(fifo.tailLeaves, {TailTimer, port * lanes + packet.lane});
        if (fifo.first != nullptr || !fifo.behind.empty() || fifo.tailLeaves > now) {
            fifo.behind.push(packet);
            return;
        }
        fifo.first = &packet;
    }
    unrouted.push_back(&packet);
}

void InfinibandSwitch::decide(Cycles now)
{
    const bool alone = unrouted.size() == 1 && duePorts.empty();
    if (unrouted.size() > 1)
        std::sort(unrouted.begin(), unrouted.end(), [](const WirePacket* left, const WirePacket* right) {
            return std::pair(left->inputKey(), left->headArrived) <
                   std::pair(right->inputKey(), right->headArrived);
        });
    for (WirePacket* packet : unrouted)
        if (route(now, *packet) && !(alone && startAtOnce(now, *packet)))
            request(*packet);
    unrouted.clear();
    if (duePorts.size() > 1)
        std::sort(duePorts.begin(), duePorts.end());
    for (const int port : duePorts)
        arbitrate(now, port);
    duePorts.clear();
}

/// Takes the next step of the packet's route. True if the packet is ready now.
inline bool InfinibandSwitch::route(Cycles now, WirePacket& packet)
{
    if (packet.step == packet.routeEnd && !steer(now, packet))
        return false;
    packet.exit = *packet.step++;
    const Transmitter& out = ports[portOf(packet.exit)].out;
    requestsFor(portOf(packet.exit), laneOf(packet.exit)).waitingBlocks += packet.blocks;
    if (out.rate() == packet.gbps)
        return true;
    // On a faster link it must not overtake its own tail.
    const Cycles duration = out.timeOf(packet.wireBytes);
    const Cycles lag = std::max<Cycles>(0, packet.duration - duration);
    packet.gbps = out.rate();
    packet.duration = duration;
    packet.wireCycles += lag;
    const Cycles ready = packet.headArrived + lag + switchDelay;
    if (ready > now)
        context().schedule(ready, {ReadyTimer, 0, &packet});
    return ready <= now;
}

/// False if the packet has no next step yet. Those from its input then queue behind it.
bool InfinibandSwitch::steer(Cycles now, WirePacket& packet)
{
    heldBack.resize(ports.size());
    PacketQueue& held = heldBack[packet.inPort];
    const std::size_t taken = packet.ownRoute.size();
    if (held.first != &packet)
        held.push(packet);
    if (held.first != &packet)
        return false;
    packet.steering->steer(packet, *this);
    if (packet.ownRoute.size() == taken) {
        if (packet.refusals++ == 0)
            tell(LogLevel::Detail, packet.message->id,
                 [&] { return packet.name() + " waits for room on a shortest way"; });
        context().schedule(now + packet.duration, {SteerTimer, 0, &packet});
        return false;
    }
    held.pop();
    if (!held.empty())
        context().schedule(now + 1, {SteerTimer, 0, held.first});
    packet.step = packet.ownRoute.data() + taken;
    packet.routeEnd = packet.ownRoute.data() + packet.ownRoute.size();
    return true;
}

/// The common case: a lone packet meets a free output that has its credits.
inline bool InfinibandSwitch::startAtOnce(Cycles now, WirePacket& packet)
{
    Port& port = ports[portOf(packet.exit)];
    if (port.requestingLanes != 0 || port.out.freeAt() > now || weights ||
        port.out.creditsAt(now, laneOf(packet.exit)) < packet.blocks)
        return false;
    start(now, packet);
    return true;
}

inline void InfinibandSwitch::request(WirePacket& packet)
{
    const int port = portOf(packet.exit);
    requestsFor(port, laneOf(packet.exit)).add(packet);
    ports[port].requestingLanes |= 1U << laneOf(packet.exit);
    markDue(port);
}

inline void InfinibandSwitch::markDue(int port)
{
    if (!ports[port].due) {
        ports[port].due = true;
        duePorts.push_back(port);
    }
}

inline void InfinibandSwitch::arbitrate(Cycles now, int index)
{
    Port& port = ports[index];
    port.due = false;
    if (port.requestingLanes != 0 && port.out.freeAt() <= now) {
        const int lane = weights ? nextLaneByWeight(now, index) : nextLaneInTurn(now, index);
        if (lane < 0)
            port.out.setStarved(now, true);
        else {
            LaneRequests& waiting = requestsFor(index, lane);
            start(now, waiting.takeCandidate());
            if (waiting.empty())
                port.requestingLanes &= ~(1U << lane);
        }
    }
    if (port.requestingLanes != 0)
        wakeAt(index, port.out.starved() ? port.out.nextBookedCredits() : port.out.freeAt());
    if (isTelling())
        tellWaits(now, index);
}

/// The first lane after the last one sent on whose candidate has its credits, or -1.
inline int InfinibandSwitch::nextLaneInTurn(Cycles now, int index)
{
    Port& port = ports[index];
    int lane = port.lastLane;
    for (int tried = 0; tried < lanes; ++tried) {
        lane = lane + 1 == lanes ? 0 : lane + 1;
        if ((port.requestingLanes >> lane & 1U) != 0 &&
            port.out.creditsAt(now, lane) >= requestsFor(index, lane).candidate().blocks)
            return lane;
    }
    return -1;
}

int InfinibandSwitch::nextLaneByWeight(Cycles now, int index)
{
    std::array<std::int32_t, maxLanes> wireBytes{};
    for (int lane = 0; lane < lanes; ++lane) {
        const LaneRequests& waiting = requestsFor(index, lane);
        if (!waiting.empty() && ports[index].out.creditsAt(now, lane) >= waiting.candidate().blocks)
            wireBytes[lane] = waiting.candidate().wireBytes;
    }
    return weights ? weights->choose(weightStates[index], wireBytes.data()) : -1;
}

inline void InfinibandSwitch::start(Cycles now, WirePacket& packet)
{
    const int index = portOf(packet.exit);
    const int lane = laneOf(packet.exit);
    Port& port = ports[index];
    LaneRequests& waiting = requestsFor(index, lane);
    waiting.lastWinner = packet.inputKey();
    waiting.waitingBlocks -= packet.blocks;
    port.lastLane = static_cast<std::int16_t>(lane);
    freeInput(now, packet, packet.duration);
    port.out.start(now, packet, lane);
    if (isTelling())
        tellStart(packet);
    if (port.out.isDown()) {
        subnet->retire(now, packet, true);
        return;
    }
    // A host needs the tail of its own packet, and the head of one in transit.
    const bool endsThere = port.out.needsNoCredits() && packet.step == packet.routeEnd;
    context().send(index, {PacketDue, 0, &packet}, endsThere ? packet.duration : port.peerHeadDelay);
}

/// The packet's tail leaves its input `duration` from now.
inline void InfinibandSwitch::freeInput(Cycles now, const WirePacket& packet, Cycles duration)
{
    Port& input = ports[packet.inPort];
    input.waitingBytes -= packet.wireBytes;
    if (!booksCredits ||
        !input.upstream->book(now, now + duration + input.cableOut, packet.lane, packet.blocks))
        context().send(packet.inPort, creditsMessage(packet.lane, packet.blocks), duration);
    if (isFifo) {
        Fifo& fifo = fifoOf(packet);
        fifo.first = nullptr;
        fifo.tailLeaves = now + duration;
        if (!fifo.behind.empty())
            context().schedule(fifo.tailLeaves, {TailTimer, packet.inPort * lanes + packet.lane});
    }
}

void InfinibandSwitch::fail(Cycles now, int port)
{
    ports[port].out.fail(now + 1);
    wakeAt(port, now + 1);
}

inline void InfinibandSwitch::wakeAt(int port, Cycles wake)
{
    if (wake != ports[port].wake && wake != never) {
        ports[port].wake = wake;
        context().schedule(wake, {PortTimer, port});
    }
}

} // namespace cowsim::infiniband
