#pragma once

#include "cowsim/infiniband/adaptive/SteeredTable.h"
#include "cowsim/routing/Dragonfly.h"

namespace cowsim::infiniband {

/// Routes in two legs, each as under MIN: to a random group of a dragonfly or a random switch of any other
/// network, and from there to the destination. The direct route is a second leg alone.
///
/// On a dragonfly the first leg takes lane 0, and the second lane 1 and, after its global cable, lane 2.
/// Elsewhere the lane rises with each link, and the second leg starts above all the lanes of the first.
class Detours : public SteeredTable {
public:
    explicit Detours(RouteMapper& mapper);

    void addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& /*sources*/,
                  DependencyGraph& turns) const final;

protected:
    /// Both append the steps up to the host. Hosts of one switch or one group need no detour.
    void addDirect(int at, const Attachment& end, std::vector<RouteFlit>& steps) const;
    void addDetour(int at, const Attachment& end, Random& random, std::vector<RouteFlit>& steps) const;

private:
    int addStep(int channel, int lane, std::vector<RouteFlit>& steps) const;
    void addDragonflyTurns(int in, int out, DependencyGraph& turns) const;

    std::optional<Dragonfly> dragonfly;
    std::unique_ptr<DestinationRoutes> minimal; ///< of any other network
    int legLanes = 1;
};

} // namespace cowsim::infiniband
