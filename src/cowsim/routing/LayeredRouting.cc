#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/Layering.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim {

/// DFSSSP: balance first, and then pay for it in lanes.
class LayeredBalancedPaths : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        mapper.requireAtMost(PathTable::mostSwitches);
        NextHops shortest(mapper.fabric());
        std::unique_ptr<ForwardingTable> table = choose(mapper.fabric(), shortest);
        mapper.requireLanes(layerPaths(*table));
        return table;
    }

private:
    virtual std::unique_ptr<ForwardingTable> choose(const RoutingGraph& fabric, NextHops& shortest) const
    {
        return chooseForwarding(fabric, shortest);
    }
};

/// LASH: one path between two switches. Always going to the lowest switch makes few different turns.
class LayeredShortestPaths : public LayeredBalancedPaths {
    std::unique_ptr<ForwardingTable> choose(const RoutingGraph& fabric, NextHops& shortest) const override
    {
        shortest.preference = [&](int id) { return fabric.channel(id).to; };
        return chooseForwarding(fabric, shortest, fabric.hasParallels() ? maxPorts : 1);
    }
};

COWSIM_MODEL(LayeredBalancedPaths);
COWSIM_MODEL(LayeredShortestPaths);

} // namespace cowsim
