#pragma once

#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/Dragonfly.h"

#include <utility>
#include <vector>

namespace cowsim {

/// The paths with at most one global cable: on lane 0 up to its far end, and on lane 1 from there. They
/// follow a rule, so there is no table, and the proof and the loads go by groups.
class DragonflyRoutes final : public DestinationRoutes {
public:
    DragonflyRoutes(const RoutingGraph& itsFabric, Dragonfly itsShape)
        : DestinationRoutes(itsFabric, 1), shape(std::move(itsShape))
    {
    }

    int nextChannel(int at, const Attachment& end) const override { return shape.nextChannel(at, end.at); }
    LaneRule laneRule() const override { return LaneRule::Tables; }
    int tableLane(int at, int in, int out, int level) const override;
    void addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                  DependencyGraph& turns) const override;
    std::vector<double> channelLoads() const override;

private:
    Dragonfly shape;
};

} // namespace cowsim
