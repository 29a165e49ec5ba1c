#include "cowsim/infiniband/adaptive/Detours.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/RoutingAlgorithm.h"

namespace cowsim::infiniband {
namespace {

class UgalTable final : public Detours {
public:
    UgalTable(RouteMapper& mapper, double itsBias) : Detours(mapper), bias(itsBias) {}

    void steer(WirePacket& packet, OutputQueues& outputs) const override
    {
        const int at = startOf(packet).at;
        const Attachment& end = endOf(packet);
        std::vector<RouteFlit>& steps = packet.ownRoute;
        addDirect(at, end, steps);
        const auto directSteps = static_cast<std::ptrdiff_t>(steps.size());
        if (directSteps == 1)
            return;
        addDetour(at, end, outputs.random(), steps);
        const auto detour = steps.begin() + directSteps;

        // Where both start on one port, only their lanes tell them apart.
        const bool samePort = portOf(steps.front()) == portOf(*detour);
        const auto cost = [&](RouteFlit first, std::ptrdiff_t links) {
            const int port = portOf(first);
            const std::int64_t blocks = samePort ? outputs.load(port, laneOf(first)) : outputs.portLoad(port);
            return static_cast<double>(blocks * links) / fabric.capacity(fabric.channelAt(at, port));
        };
        if (cost(steps.front(), directSteps - 1) <=
            cost(*detour, steps.end() - detour - 1) + bias * packet.blocks)
            steps.erase(detour, steps.end());
        else
            steps.erase(steps.begin(), detour);
    }

private:
    double bias;
};

} // namespace

class UgalRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        return std::make_unique<UgalTable>(mapper, doubleParameter("bias", 0, 1e9));
    }
};

COWSIM_MODEL(UgalRouting);

} // namespace cowsim::infiniband
