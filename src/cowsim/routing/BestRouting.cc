#include "cowsim/kernel/Registry.h"
#include "cowsim/kernel/Words.h"
#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/Dragonfly.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <stdexcept>

namespace cowsim {
namespace {

/// Of hosts x channels. Above it, trying every routing would take more than a few seconds.
constexpr double mostTrialWork = 2e6;
/// A later candidate must be better by more than this to be worth its lanes or its longer paths.
constexpr double worthwhileGain = 1.02;

double busiestUse(const DestinationRoutes& routes)
{
    const std::vector<double> loads = routes.channelLoads();
    double busiest = 0;
    for (int id = 0; id < static_cast<int>(loads.size()); ++id)
        busiest = std::max(busiest, loads[id] / routes.graph().capacity(id));
    return busiest;
}

} // namespace

class BestRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        const bool triesAll =
            static_cast<double>(fabric.hostCount()) * fabric.channelCount() <= mostTrialWork;
        std::unique_ptr<DestinationRoutes> best;
        double leastUse = 0;
        std::string refusals;
        for (const std::string& name : candidates(fabric)) {
            std::unique_ptr<DestinationRoutes> routes = attempt(name, mapper, refusals);
            if (routes == nullptr)
                continue;
            if (!triesAll)
                return routes;
            if (const double use = busiestUse(*routes); best == nullptr || use * worthwhileGain < leastUse) {
                best = std::move(routes);
                leastUse = use;
            }
        }
        if (best == nullptr)
            refuse("candidates", "has no routing that suits this network:" + refusals);
        return best;
    }

private:
    std::vector<std::string> candidates(const RoutingGraph& fabric) const
    {
        const std::string list = context().stringParameter("candidates");
        const std::vector<std::string_view> words = splitWords(list, " ,");
        std::vector<std::string> names(words.begin(), words.end());
        if (Dragonfly::recognise(fabric))
            std::stable_partition(names.begin(), names.end(),
                                  [](const std::string& name) { return name == "MIN"; });
        return names;
    }

    std::unique_ptr<DestinationRoutes> attempt(const std::string& name, RouteMapper& mapper,
                                               std::string& refusals) const
    {
        RoutingAlgorithm* algorithm = mapper.algorithmNamed(name);
        if (algorithm == nullptr || dynamic_cast<BestRouting*>(algorithm) != nullptr)
            refuse("candidates",
                   "names '" + name + "', which is not another algorithm of the module `tables`");
        std::unique_ptr<RouteTable> table;
        try {
            table = algorithm->computeTable(mapper);
        } catch (const std::invalid_argument& fault) {
            refusals += "\n  " + name + ": " + fault.what();
            return nullptr;
        }
        if (dynamic_cast<DestinationRoutes*>(table.get()) == nullptr)
            refuse("candidates", "names " + name + ", which does not go by destination");
        std::unique_ptr<DestinationRoutes> routes(static_cast<DestinationRoutes*>(table.release()));
        routes->chosenAs = name;
        return routes;
    }
};

COWSIM_MODEL(BestRouting);

} // namespace cowsim
