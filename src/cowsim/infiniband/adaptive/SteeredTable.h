#pragma once

#include "cowsim/infiniband/Steering.h"
#include "cowsim/routing/DestinationRoutes.h"
#include "cowsim/routing/RouteMapper.h"

#include <memory>

namespace cowsim::infiniband {

/// The base of the routings that switches carry out. It gives the proof its turns, and the hosts no routes.
class SteeredTable : public RouteTable, public Steering {
public:
    explicit SteeredTable(const RouteMapper& mapper) : fabric(mapper.fabric()) {}

    void lookUp(int /*source*/, int /*destination*/, Route& /*route*/) const final {}

protected:
    const Attachment& startOf(const WirePacket& packet) const;
    const Attachment& endOf(const WirePacket& packet) const;
    /// The routes of another algorithm of the module `tables`.
    static std::unique_ptr<DestinationRoutes> routesOf(const char* name, RouteMapper& mapper);

    const RoutingGraph& fabric;
};

} // namespace cowsim::infiniband
