#pragma once

#include "cowsim/routing/RouteTable.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace cowsim {

/// How a switch finds the lane on which a packet leaves.
enum class LaneRule : std::uint8_t {
    Level,  ///< it is the packet's service level
    Tables, ///< by the switch, the ports in and out, and the level
    Hop,    ///< the k-th link between switches is taken on lane k - 1, and the last lane leads on to the host
};

/// Routes as InfiniBand has them: each switch has one way on for each port of each host, and each pair of
/// host ports has a service level, from which the lanes follow.
class DestinationRoutes : public RouteTable {
public:
    static constexpr int noChannel = -1;

    /// The host ports of a switch whose ranks are equal modulo `itsWays` share their routes up to that
    /// switch.
    DestinationRoutes(const RoutingGraph& itsFabric, int itsWays) : fabric(itsFabric), ways(itsWays) {}

    /// The channel by which a switch other than `end.at` forwards; noChannel if it has none.
    virtual int nextChannel(int at, const Attachment& end) const = 0;
    virtual bool hasLevels() const { return false; }
    virtual int level(const Attachment& /*start*/, const Attachment& /*end*/) const { return 0; }
    virtual LaneRule laneRule() const { return LaneRule::Level; }
    /// For LaneRule::Tables.
    virtual int tableLane(int /*at*/, int /*in*/, int /*out*/, int /*level*/) const { return 0; }

    /// The output port of a switch, or -1 if it has none.
    int port(int at, const Attachment& end) const;
    const RoutingGraph& graph() const { return fabric; }
    int wayCount() const { return ways; }
    /// How many ways lead to a switch, and how many of its host ports take one of them.
    int waysTo(int at) const { return std::min(ways, static_cast<int>(fabric.attachmentsAt(at).size())); }
    int portsOnWay(int at, int way) const
    {
        return (static_cast<int>(fabric.attachmentsAt(at).size()) + ways - 1 - way) / ways;
    }

    /// Calls visit(end) for one host port of each way to each switch.
    template <class Visit> void forEachWay(Visit visit) const
    {
        for (const int to : fabric.edgeSwitches()) {
            fabric.showProgress("checking the routes to switch", to, fabric.switchCount());
            for (int way = 0; way < waysTo(to); ++way)
                visit(fabric.attachmentsAt(to)[way]);
        }
    }

    /// Calls visit(channel) along the path from a switch.
    template <class Visit> void walk(int at, const Attachment& end, Visit visit) const
    {
        while (at != end.at) {
            const int id = nextChannel(at, end);
            visit(id);
            at = fabric.channel(id).to;
        }
    }

    void lookUp(int source, int destination, Route& route) const override;
    void addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                  DependencyGraph& turns) const override;
    std::vector<double> channelLoads() const override;

    std::string chosenAs; ///< the routing's name, if AUTO chose it

protected:
    /// Whether the lanes may differ between senders on one switch.
    virtual bool tellsSendersApart() const { return false; }

    /// Adds the turns of one route.
    void addTurnsOf(const Attachment& start, const Attachment& end, DependencyGraph& turns) const;

    const RoutingGraph& fabric;

private:
    template <class Visit> void walkLanes(const Attachment& start, const Attachment& end, Visit visit) const;

    int ways;
};

} // namespace cowsim
