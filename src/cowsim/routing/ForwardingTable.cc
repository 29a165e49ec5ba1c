#include "cowsim/routing/ForwardingTable.h"

#include <algorithm>

namespace cowsim {
namespace {

/// Of columns x (switches + channels), which the time to fill a table follows.
constexpr double affordableTableWork = 4e8;

int affordableWays(const RoutingGraph& fabric, int mostWays)
{
    const double oneWay =
        static_cast<double>(fabric.edgeSwitches().size()) * (fabric.switchCount() + fabric.channelCount());
    return static_cast<int>(std::clamp<double>(affordableTableWork / oneWay, 1, mostWays));
}

} // namespace

ForwardingTable::ForwardingTable(const RoutingGraph& itsFabric, int mostWays)
    : DestinationRoutes(itsFabric, affordableWays(itsFabric, mostWays))
{
    for (int to = 0; to < fabric.switchCount(); ++to)
        firstColumn.push_back(firstColumn.back() + waysTo(to));
    links.assign(place(columnCount(), 0), noLink);
}

} // namespace cowsim
