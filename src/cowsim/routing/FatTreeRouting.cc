#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/FatTree.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/Layering.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cowsim {
namespace {

/// For each switch, the product of the numbers of ways up on the levels below it. Those have used up that
/// much of a destination's number.
std::vector<int> dividersOf(const RoutingGraph& fabric, const std::vector<int>& levels)
{
    std::vector<int> rising(fabric.switchCount());
    std::iota(rising.begin(), rising.end(), 0);
    std::stable_sort(rising.begin(), rising.end(), [&](int a, int b) { return levels[a] < levels[b]; });
    std::vector<int> dividers(fabric.switchCount(), 1);
    for (const int at : rising) {
        std::vector<int> parents;
        for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id)
            if (levels[fabric.channel(id).to] > levels[at] && fabric.parallels(id).front() == id)
                parents.push_back(fabric.channel(id).to);
        const auto above = static_cast<int>(std::min(dividers[at] * parents.size(), RouteMapper::mostHosts));
        for (const int parent : parents)
            dividers[parent] = std::max(dividers[parent], above);
    }
    return dividers;
}

/// The next digit of the destination's number picks the neighbour, and the one after it the cable.
void fillModuloK(ForwardingTable& table, NextHops& hops, const std::vector<int>& dividers)
{
    const RoutingGraph& fabric = table.graph();
    std::vector<int> bundles;
    for (const int to : fabric.edgeSwitches()) {
        hops.aimAt(to);
        for (const int at : hops.switches()) {
            bundles.clear();
            for (const int id : hops.options(at))
                if (fabric.parallels(id).front() == id)
                    bundles.push_back(id);
            std::sort(bundles.begin(), bundles.end(),
                      [&](int a, int b) { return fabric.channel(a).to < fabric.channel(b).to; });
            for (int way = 0; way < table.waysTo(to) && at != to; ++way) {
                const int column = table.columnOf(to, way);
                const std::size_t digits = column / dividers[at];
                table.setChannel(
                    column, fabric.parallelInTurn(bundles[digits % bundles.size()], digits / bundles.size()));
            }
        }
    }
}

} // namespace

class FatTreeRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        const std::optional<FatTree> tree = FatTree::recognise(fabric);
        if (!tree)
            throw std::invalid_argument(
                "the network is not a fat tree, whose cables join one level to the next and "
                "whose hosts meet by going up and then down; take AUTO");
        const auto routesBy = [&](const std::vector<int>& heights) {
            NextHops hops(fabric, heights);
            auto table = std::make_unique<ForwardingTable>(fabric);
            fillModuloK(*table, hops, dividersOf(fabric, tree->levels));
            evenOut(*table, hops);
            return table;
        };
        std::unique_ptr<ForwardingTable> table = routesBy(tree->heights);
        const int lanes = tree->joinsAllHosts ? 1 : layerPaths(*table);
        if (lanes > mapper.laneLimit())
            if (const auto heights = tree->heightsForOneLane(fabric))
                return routesBy(*heights);
        mapper.requireLanes(lanes);
        return table;
    }
};

COWSIM_MODEL(FatTreeRouting);

} // namespace cowsim
