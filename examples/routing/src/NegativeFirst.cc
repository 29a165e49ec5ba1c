#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/ForwardingChoice.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <memory>

namespace cowsim {

class NegativeFirst : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& network = mapper.fabric();
        NextHops shortest(network);
        shortest.preference = [&](int id) {
            return network.channel(id).to < network.channel(id).from ? 0 : 1;
        };
        return chooseForwarding(network, shortest);
    }
};

COWSIM_MODEL(NegativeFirst);

} // namespace cowsim
