#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim {

class UpDown : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        mapper.requireAtMost(PathTable::mostSwitches);
        const int root = chooseRoot(mapper);
        const auto forbidden =
            context().boolParameter("itbs") ? ForbiddenTurns::Buffered : ForbiddenTurns::Avoided;
        PathChoice choice = mapper.pathChoice();
        choice.fewestItbs = context().boolParameter("fewestItbs");
        return choosePaths(fabric, MoveGraph::upDown(fabric, heights()(fabric, root), forbidden), choice,
                           root);
    }

private:
    virtual Heights heights() const { return breadthFirstHeights; }
    virtual int chooseRoot(RouteMapper& mapper) const { return mapper.root(); }
};

class DepthFirstUpDown : public UpDown {
    Heights heights() const override { return depthFirstHeights; }
    int chooseRoot(RouteMapper& mapper) const override { return mapper.bestRoot(depthFirstHeights); }
};

COWSIM_MODEL(UpDown);
COWSIM_MODEL(DepthFirstUpDown);

} // namespace cowsim
