// The mapper's routes for the time after a failure.

#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <stdexcept>
#include <utility>

namespace cowsim {

std::size_t RouteMapper::planRerouting(PortMap cables)
{
    try {
        cables.keepLargestPart(false);
    } catch (const std::invalid_argument&) {
        cables.keepLargestPart(true);
    }
    // Algorithms ask the mapper for its graph and its root, so these stand in while they work.
    Rerouting plan{std::make_unique<RoutingGraph>(std::move(cables)), {}};
    std::swap(graph, plan.graph);
    const std::pair roots(givenRoot, sharedRoot);
    for (std::optional<int>* kept : {&givenRoot, &sharedRoot})
        if (*kept && !graph->isInUse(**kept))
            kept->reset();

    DependencyGraph laterTurns(*graph);
    for (const auto& [name, inUse] : tables) {
        std::vector<int> senders;
        std::copy_if(inUse.hosts.begin(), inUse.hosts.end(), std::back_inserter(senders),
                     [&](int host) { return needsNoTable.count(host) == 0 && graph->isActive(host); });
        if (senders.empty())
            continue;
        // Imported routes know nothing of the failure.
        RoutingAlgorithm* algorithm = algorithmNamed(name == "TABLE" ? "AUTO" : name);
        if (algorithm == nullptr)
            throw std::invalid_argument("the module `tables` has no AUTO to replace imported routes");
        plan.tables[name] = algorithm->computeTable(*this);
        plan.tables[name]->addTurns(*graph, senders, laterTurns);
    }
    requireLanes(laterTurns.laneCount());
    prove(laterTurns);
    turns->useLane(laterTurns.laneCount() - 1);

    std::tie(givenRoot, sharedRoot) = roots;
    std::swap(graph, plan.graph);
    reroutings.push_back(std::move(plan));
    return reroutings.size() - 1;
}

const RoutingGraph& RouteMapper::adoptRerouting(std::size_t number)
{
    for (const auto& [name, table] : reroutings[number].tables)
        tables[name].table->replaceBy(*table);
    return *reroutings[number].graph;
}

} // namespace cowsim
