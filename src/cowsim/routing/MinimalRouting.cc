#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/DragonflyRoutes.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <utility>

namespace cowsim {
namespace {

int longestShortestPath(const RoutingGraph& fabric)
{
    int longest = 0;
    for (const int to : fabric.edgeSwitches()) {
        fabric.showProgress("measuring the distances to switch", to, fabric.switchCount());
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
