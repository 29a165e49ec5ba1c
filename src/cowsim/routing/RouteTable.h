#pragma once

#include "cowsim/routing/DependencyGraph.h"

#include <optional>
#include <vector>

namespace cowsim {

/// A route from each working port of each active host to each active host, itself included.
class RouteTable {
public:
    virtual ~RouteTable() = default;

    /// Appends the header to `route.flits`, for the port `route.sourcePort`.
    virtual void lookUp(int source, int destination, Route& route) const = 0;
    /// Adds the turns of the routes from these hosts. By default it follows and checks each of them.
    virtual void addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                          DependencyGraph& turns) const;
    /// The switch that its spanning tree grew from, if it has one.
    virtual std::optional<int> root() const { return std::nullopt; }
};

} // namespace cowsim
