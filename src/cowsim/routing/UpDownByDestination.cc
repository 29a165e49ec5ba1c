#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/FatTree.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim {

class UpDownByDestination : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        // One root would leave all other spines of a fat tree below its leaves.
        const auto tree = mapper.choosesRootFreely() ? FatTree::recognise(fabric) : std::nullopt;
        if (const auto heights = tree ? tree->heightsForOneLane(fabric) : std::nullopt) {
            NextHops hops(fabric, *heights);
            return chooseForwarding(fabric, hops);
        }
        NextHops hops(fabric, breadthFirstHeights(fabric, mapper.root()));
        std::unique_ptr<ForwardingTable> table = chooseForwarding(fabric, hops);
        table->treeRoot = mapper.root();
        return table;
    }
};

COWSIM_MODEL(UpDownByDestination);

} // namespace cowsim
