#include "cowsim/infiniband/adaptive/SteeredTable.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <stdexcept>

namespace cowsim::infiniband {
namespace {

/// Lane 0 is the escape, and all others are adaptive.
///
/// A packet takes an adaptive lane only if that has credits for it and for all that wait before it. So no
/// packet ever waits for an adaptive lane's credits, and only the escape's turns can close a cycle.
class AdaptiveTable final : public SteeredTable {
public:
    AdaptiveTable(RouteMapper& mapper, double itsEntryFill, int itsPatience)
        : SteeredTable(mapper), entryFill(itsEntryFill), patience(itsPatience)
    {
        mapper.requireLanes(2);
        escape = routesOf("UPDN", mapper);
        // Packets escape from any switch, and those of a damaged fat tree may have no way up and then down.
        DependencyGraph turns(fabric);
        addTurns(fabric, {}, turns);
        if (!turns.findCycle().empty()) {
            NextHops hops(fabric, breadthFirstHeights(fabric, mapper.root()));
            escape = chooseForwarding(fabric, hops);
        }
    }

    void addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& /*sources*/,
                  DependencyGraph& turns) const override
    {
        turns.useLane(1);
        escape->forEachWay([&](const Attachment& end) {
            for (int at = 0; at < fabric.switchCount(); ++at) {
                if (at == end.at || !fabric.connects(at, end.at))
                    continue;
                const int in = escape->nextChannel(at, end);
                if (const int next = fabric.channel(in).to; next != end.at)
                    turns.add(in, escape->nextChannel(next, end));
            }
        });
    }

    std::optional<int> root() const override { return escape->root(); }

    void steer(WirePacket& packet, OutputQueues& outputs) const override
    {
        const Attachment& end = endOf(packet);
        const int first = startOf(packet).at;
        const int at = packet.ownRoute.empty() ? first : packet.nextSwitch;
        if (at == end.at) {
            packet.ownRoute.push_back(end.port);
            return;
        }
        // After a detour it stays on the escape, or it could go to and fro for ever.
        const auto links = static_cast<int>(packet.ownRoute.size());
        const bool direct = links + fabric.distance(at, end.at) == fabric.distance(first, end.at);
        // In overload, new packets would fill the lanes and push all the others onto the escape.
        const bool canWait = links == 0 && packet.refusals < patience;
        const int adaptive =
            direct ? leastLoaded(at, end.at, packet.blocks, canWait ? entryFill : 1, outputs) : -1;
        if (adaptive < 0 && canWait)
            return;
        const int taken = adaptive >= 0 ? adaptive : escape->nextChannel(at, end);
        const Channel& channel = fabric.channel(channelOf(taken));
        packet.ownRoute.push_back(routeStep(channel.port, laneOfChannel(taken)));
        packet.nextSwitch = channel.to;
    }

private:
    /// An adaptive lane on a shortest way that has room and is at most this full, as from onLane(), or -1.
    /// Ties are drawn.
    int leastLoaded(int at, int to, std::int32_t blocks, double fill, OutputQueues& outputs) const
    {
        int best = -1;
        int ties = 0;
        double least = 0;
        for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id) {
            const Channel& channel = fabric.channel(id);
            if (fabric.distance(channel.to, to) >= fabric.distance(at, to))
                continue;
            int lane = 1;
            for (int other = 2; other < outputs.laneCount(); ++other)
                lane = outputs.room(channel.port, other) > outputs.room(channel.port, lane) ? other : lane;
            const std::int64_t room = outputs.room(channel.port, lane);
            const std::int64_t load = outputs.load(channel.port, lane);
            if (room < blocks || static_cast<double>(load) > fill * static_cast<double>(load + room))
                continue;
            const double wait =
                static_cast<double>(outputs.portLoad(channel.port) + blocks) / fabric.capacity(id);
            if (best < 0 || wait < least) {
                ties = 0;
                least = wait;
            }
            if (wait == least && outputs.random().below(++ties) == 0)
                best = onLane(id, lane);
        }
        return best;
    }

    std::unique_ptr<DestinationRoutes> escape;
    double entryFill;
    int patience;
};

} // namespace

class AdaptiveRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        auto table =
            std::make_unique<AdaptiveTable>(mapper, doubleParameter("entryFill", 0, 1),
                                            static_cast<int>(intParameter("patience", 0, 1'000'000)));
        const std::vector<PathSelector*> selectors = findAll<PathSelector>();
        for (const PathSelector* selector : selectors)
            if (dynamic_cast<const SteeringSource*>(selector) == nullptr ||
                selector->context().stringParameter("table") !=
                    selectors.front()->context().stringParameter("table"))
                throw std::invalid_argument(
                    "must be the routing of all hosts or of none, as its packets count "
                    "on the room in its lanes");
        return table;
    }
};

COWSIM_MODEL(AdaptiveRouting);

} // namespace cowsim::infiniband
