#include "cowsim/infiniband/adaptive/Detours.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim::infiniband {
namespace {

class ValiantTable final : public Detours {
public:
    using Detours::Detours;

    void steer(WirePacket& packet, OutputQueues& outputs) const override
    {
        addDetour(startOf(packet).at, endOf(packet), outputs.random(), packet.ownRoute);
    }
};

} // namespace

class ValiantRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        return std::make_unique<ValiantTable>(mapper);
    }
};

COWSIM_MODEL(ValiantRouting);

} // namespace cowsim::infiniband
