#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/Grid.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cowsim {
namespace {

/// A route's level has a bit for each ring, set if it crosses that ring's dateline; it then takes the whole
/// ring on lane 1. No shortest path both crosses the dateline and passes the far side, so neither lane
/// closes the ring.
void addDatelines(ForwardingTable& table, const Grid& grid)
{
    const RoutingGraph& fabric = table.graph();
    std::vector<int> ringBits;
    int nextBit = 1;
    for (const Grid::Dimension& dimension : grid.dimensions)
        ringBits.push_back(dimension.shape == Grid::Shape::Ring ? std::exchange(nextBit, 2 * nextBit) : 0);
    ringBits.push_back(0); // for a cable from a switch to itself
    std::vector<int> bitOf(fabric.channelCount());
    for (int id = 0; id < fabric.channelCount(); ++id)
        bitOf[id] = ringBits[grid.dimensionOf(fabric.channel(id))];

    NextHops nearestFirst(fabric);
    for (const int to : fabric.edgeSwitches()) {
        nearestFirst.aimAt(to);
        for (int column = table.columnOf(to, 0); column < table.columnOf(to, table.waysTo(to)); ++column) {
            for (auto at = nearestFirst.switches().begin() + 1; at != nearestFirst.switches().end(); ++at) {
                const int id = table.channelIn(column, *at);
                const Channel& link = fabric.channel(id);
                table.setLevel(column, *at,
                               table.levelIn(column, link.to) | (grid.crossesDateline(link) ? bitOf[id] : 0));
            }
        }
    }
    table.rule = LaneRule::Tables;
    table.laneTables = [&fabric, bitOf](int at, int /*in*/, int out, int level) {
        return fabric.portsOf(at)[out].kind == FarEnd::Switch &&
                       (level & bitOf[fabric.channelAt(at, out)]) != 0
                   ? 1
                   : 0;
    };
}

} // namespace

class DimensionOrder : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        const std::optional<Grid> grid = Grid::recognise(fabric);
        if (!grid)
            throw std::invalid_argument(
                "the network is not a whole mesh, torus, hypercube or HyperX; take AUTO");
        const bool hasRings = std::any_of(grid->dimensions.begin(), grid->dimensions.end(),
                                          [](const auto& along) { return along.shape == Grid::Shape::Ring; });
        mapper.requireLanes(hasRings ? 2 : 1);
        NextHops hops(fabric);
        hops.preference = [&](int id) { return grid->dimensionOf(fabric.channel(id)); };
        std::unique_ptr<ForwardingTable> table = chooseForwarding(fabric, hops);
        if (hasRings)
            addDatelines(*table, *grid);
        return table;
    }
};

COWSIM_MODEL(DimensionOrder);

} // namespace cowsim
