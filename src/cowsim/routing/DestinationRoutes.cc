#include "cowsim/routing/DestinationRoutes.h"

#include <stdexcept>
#include <utility>

namespace cowsim {

int DestinationRoutes::port(int at, const Attachment& end) const
{
    if (at == end.at)
        return end.port;
    const int id = nextChannel(at, end);
    return id == noChannel ? -1 : fabric.channel(id).port;
}

/// Calls visit(channel, port, lane, level) at each switch while that returns true. The last channel is
/// noChannel.
template <class Visit>
void DestinationRoutes::walkLanes(const Attachment& start, const Attachment& end, Visit visit) const
{
    const int itsLevel = level(start, end);
    const LaneRule rule = laneRule();
    int at = start.at;
    int in = start.port;
    for (int links = 0;; ++links) {
        const bool arrived = at == end.at;
        const int id = arrived ? noChannel : nextChannel(at, end);
        const int out = arrived ? end.port : fabric.channel(id).port;
        int lane = itsLevel;
        if (rule == LaneRule::Tables)
            lane = tableLane(at, in, out, itsLevel);
        else if (rule == LaneRule::Hop)
            lane = arrived ? std::max(links - 1, 0) : links;
        if (lane >= maxLanes)
            throw std::invalid_argument("from host " + std::to_string(start.host) + " to host " +
                                        std::to_string(end.host) + ", the route leaves switch " +
                                        std::to_string(at) + " on lane " + std::to_string(lane) +
                                        ", which carries no data");
        if (!visit(id, out, lane, itsLevel) || arrived)
            return;
        at = fabric.channel(id).to;
        in = fabric.channel(id).farPort;
    }
}

void DestinationRoutes::lookUp(int source, int destination, Route& route) const
{
    const Attachment& start = *fabric.attachment(source, route.sourcePort);
    if (source == destination) {
        route.flits.push_back(start.port);
        return;
    }
    const Attachment& end = nearestPort(fabric, start, destination, [&](const Attachment& port) {
        int links = 0;
        walk(start.at, port, [&](int /*id*/) { ++links; });
        return links;
    });
    walkLanes(start, end, [&](int /*id*/, int out, int lane, int /*level*/) {
        route.flits.push_back(routeStep(out, lane));
        return true;
    });
}

void DestinationRoutes::addTurnsOf(const Attachment& start, const Attachment& end,
                                   DependencyGraph& turns) const
{
    int held = noChannel;
    walkLanes(start, end, [&](int id, int /*out*/, int lane, int /*level*/) {
        turns.useLane(lane);
        if (held != noChannel && id != noChannel)
            turns.add(held, onLane(id, lane));
        held = onLane(id, lane);
        return true;
    });
}

void DestinationRoutes::addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& sources,
                                 DependencyGraph& turns) const
{
    std::vector<const Attachment*> starts;
    std::vector<bool> sends(fabric.switchCount());
    const bool apart = tellsSendersApart();
    for (const int source : sources) {
        for (const Attachment& start : fabric.attachmentsOf(source)) {
            if (apart || !sends[start.at])
                starts.push_back(&start);
            sends[start.at] = true;
        }
    }
    // A route that takes a channel as the one before it did goes on like that one, too.
    std::vector<std::int64_t> lastTaken(fabric.channelCount());
    std::int64_t ends = 0;
    forEachWay([&](const Attachment& end) {
        ++ends;
        for (const Attachment* start : starts) {
            if (!fabric.connects(start->at, end.at) || (apart && start->host == end.host))
                continue;
            int held = noChannel;
            walkLanes(*start, end, [&](int id, int /*out*/, int lane, int itsLevel) {
                turns.useLane(lane);
                if (id == noChannel)
                    return false;
                if (held != noChannel)
                    turns.add(held, onLane(id, lane));
                held = onLane(id, lane);
                const std::int64_t manner = (ends * 256 + itsLevel) * maxLanes + lane;
                return std::exchange(lastTaken[id], manner) != manner;
            });
        }
    });
}

std::vector<double> DestinationRoutes::channelLoads() const
{
    std::vector<double> loads(fabric.channelCount());
    forEachWay([&](const Attachment& end) {
        const int receivers = portsOnWay(end.at, end.rank);
        for (const int from : fabric.edgeSwitches()) {
            const auto pairs = static_cast<double>(fabric.attachmentsAt(from).size() * receivers);
            if (fabric.connects(from, end.at))
                walk(from, end, [&](int id) { loads[id] += pairs; });
        }
    });
    return loads;
}

} // namespace cowsim
