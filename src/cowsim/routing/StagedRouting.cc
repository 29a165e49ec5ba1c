#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/Detector.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"
#include "cowsim/routing/TableSelector.h"

#include <algorithm>

namespace cowsim {

/// Shortest paths with only the ITBs that a turn needs, spread so as to unload the busiest links.
class BalancedItbPaths : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& graph = mapper.fabric();
        mapper.requireAtMost(PathTable::mostSwitches);
        PathChoice choice = mapper.pathChoice();
        choice.balance = true;
        choice.ways = static_cast<int>(intParameter("ways", 1, maxPorts));
        const std::vector<int> heights = breadthFirstHeights(graph, mapper.root());
        return choosePaths(graph, MoveGraph::upDown(graph, heights, ForbiddenTurns::Buffered), choice,
                           mapper.root());
    }
};

/// One table for an idle network, one for a busy one and one for a congested one.
class StagedSelector : public TableSelector {
public:
    void initialize(Stage stage) override
    {
        if (stage == Stage::Configure) {
            busy = &find<Detector>("^.busy", "a contention detector");
            congested = &find<Detector>("^.congested", "a contention detector");
            worstSlowdown = intParameter("worstSlowdown", 1, 1'000'000);
        } else if (stage == Stage::Prepare) {
            idleTable = useTable("idleTable");
            busyTable = useTable("busyTable");
            congestedTable = useTable("congestedTable");
        }
    }

    bool observesInjection() const override { return true; }

    void packetSent(Cycles injectionDelay, Flits length) override
    {
        // A jam on the idle table's paths says nothing about the busy table's.
        if (busy->isCongested())
            congested->packetSent(std::min(injectionDelay, worstSlowdown * length), length);
        busy->packetSent(injectionDelay, length);
    }

    void restart() override
    {
        busy->restart();
        congested->restart();
    }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override
    {
        if (congested->isCongested())
            return *congestedTable;
        return busy->isCongested() ? *busyTable : *idleTable;
    }

    Cycles worstSlowdown = 0;
    Detector* busy = nullptr;
    Detector* congested = nullptr;
    const RouteTable* idleTable = nullptr;
    const RouteTable* busyTable = nullptr;
    const RouteTable* congestedTable = nullptr;
};

COWSIM_MODEL(BalancedItbPaths);
COWSIM_MODEL(StagedSelector);

} // namespace cowsim
