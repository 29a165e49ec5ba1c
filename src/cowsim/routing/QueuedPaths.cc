#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/QueueTuner.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim {

class QueuedPaths : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        mapper.requireAtMost(PathTable::mostSwitches);
        PathChoice choice = mapper.pathChoice();
        choice.balance = true;
        choice.ways = static_cast<int>(intParameter("ways", 1, maxPorts));
        const QueueTuning tuning{static_cast<int>(intParameter("passes", 0, 1000)),
                                 static_cast<int>(intParameter("detour", 0, 8))};
        const std::vector<int> heights = breadthFirstHeights(fabric, mapper.root());
        const MoveGraph rule = MoveGraph::upDown(fabric, heights, ForbiddenTurns::Buffered);
        std::unique_ptr<PathTable> table = choosePaths(fabric, rule, choice, mapper.root());
        table->forEachPath([&](int from, int to, int way) {
            table->walk(from, table->path(from, to, way), [&](int id, Step& step) {
                const int at = fabric.channel(id).from;
                if (at != from && !fabric.attachmentsAt(at).empty())
                    step = Step(step.link(), Itb::LinkHost);
            });
        });
        tuneQueues(fabric, rule, tuning, *table);
        return table;
    }
};

COWSIM_MODEL(QueuedPaths);

} // namespace cowsim
