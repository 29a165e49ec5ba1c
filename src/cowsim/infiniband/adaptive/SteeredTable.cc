#include "cowsim/infiniband/adaptive/SteeredTable.h"

#include "cowsim/infiniband/Subnet.h"
#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/RoutingAlgorithm.h"
#include "cowsim/routing/TableSelector.h"

#include <stdexcept>

namespace cowsim::infiniband {

const Attachment& SteeredTable::startOf(const WirePacket& packet) const
{
    return *fabric.attachment(packet.message->source, packet.message->route.sourcePort);
}

const Attachment& SteeredTable::endOf(const WirePacket& packet) const
{
    const Attachment& start = startOf(packet);
    return nearestPort(fabric, start, packet.message->destination,
                       [&](const Attachment& end) { return fabric.distance(start.at, end.at); });
}

std::unique_ptr<DestinationRoutes> SteeredTable::routesOf(const char* name, RouteMapper& mapper)
{
    RoutingAlgorithm* algorithm = mapper.algorithmNamed(name);
    std::unique_ptr<RouteTable> table = algorithm == nullptr ? nullptr : algorithm->computeTable(mapper);
    if (dynamic_cast<DestinationRoutes*>(table.get()) == nullptr)
        throw std::invalid_argument(std::string("needs routes by destination from tables.") + name);
    return std::unique_ptr<DestinationRoutes>(static_cast<DestinationRoutes*>(table.release()));
}

class SteeredSelector : public TableSelector, public SteeringSource {
public:
    void initialize(Stage stage) override
    {
        if (stage != Stage::Prepare)
            return;
        if (findAll<Node>("^.nic").empty())
            refuse("table", "names a routing that needs the switches of --fabric infiniband");
        table = useTable("table");
        if (dynamic_cast<const SteeredTable*>(table) == nullptr)
            refuse("table", "must name a routing that the switches carry out");
    }

    const Steering& steering() const override { return static_cast<const SteeredTable&>(table->current()); }

    std::vector<TableShare> tablesUnderLoad(Flits /*payloadBytes*/) const override
    {
        throw InputError("", context().stringParameter("table") +
                                 " has no routes to list, as the switches choose them for each packet; "
                                 "simulate and compare prove it and run it");
    }

private:
    const RouteTable& chooseTable(int /*destination*/, Flits /*payloadBytes*/) override { return *table; }

    const RouteTable* table = nullptr;
};

COWSIM_MODEL(SteeredSelector);

} // namespace cowsim::infiniband
