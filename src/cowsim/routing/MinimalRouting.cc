#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/Dragonfly.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <utility>

namespace cowsim {
namespace {

/// Lane 0 up to the far end of the global cable, and lane 1 from there on. It keeps no table.
class DragonflyRoutes final : public DestinationRoutes {
public:
    DragonflyRoutes(const RoutingGraph& itsFabric, Dragonfly itsShape)
        : DestinationRoutes(itsFabric, 1), shape(std::move(itsShape))
    {
    }

    int nextChannel(int at, const Attachment& end) const override { return shape.nextChannel(at, end.at); }
    LaneRule laneRule() const override { return LaneRule::Tables; }
    int tableLane(int at, int in, int /*out*/, int /*level*/) const override
    {
        const FarEnd& before = fabric.portsOf(at)[in];
        return before.kind == FarEnd::Switch && shape.groupOf(before.node) != shape.groupOf(at) ? 1 : 0;
    }

private:
    Dragonfly shape;
};

int longestShortestPath(const RoutingGraph& fabric)
{
    int longest = 0;
    for (const int to : fabric.edgeSwitches()) {
        const std::vector<std::uint16_t> distances = fabric.distancesTo(to);
        for (const int from : fabric.edgeSwitches())
            if (fabric.connects(from, to))
                longest = std::max<int>(longest, distances[from]);
    }
    return longest;
}

} // namespace

class MinimalRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        if (std::optional<Dragonfly> shape = Dragonfly::recognise(fabric)) {
            mapper.requireLanes(2);
            return std::make_unique<DragonflyRoutes>(fabric, std::move(*shape));
        }
        mapper.requireLanes(longestShortestPath(fabric));
        NextHops shortest(fabric);
        std::unique_ptr<ForwardingTable> table = chooseForwarding(fabric, shortest);
        table->rule = LaneRule::Hop;
        return table;
    }
};

COWSIM_MODEL(MinimalRouting);

} // namespace cowsim
