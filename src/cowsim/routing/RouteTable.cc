#include "cowsim/routing/RouteTable.h"

#include <stdexcept>
#include <string>

namespace cowsim {

void RouteTable::addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                          DependencyGraph& turns) const
{
    Route route;
    std::vector<int> taken;
    for (const int source : sources) {
        for (const Attachment& start : fabric.attachmentsOf(source)) {
            for (const int destination : fabric.activeHosts()) {
                if (!fabric.reaches(start.at, destination))
                    continue;
                route.sourcePort = start.hostPort;
                route.flits.clear();
                lookUp(source, destination, route);
                try {
                    fabric.follow(source, destination, route, taken);
                } catch (const std::invalid_argument& fault) {
                    throw std::invalid_argument("from host " + std::to_string(source) + " to host " +
                                                std::to_string(destination) + ", " + fault.what());
                }
                turns.addRoute(taken);
                turns.useLanesOf(route);
            }
        }
    }
}

} // namespace cowsim
