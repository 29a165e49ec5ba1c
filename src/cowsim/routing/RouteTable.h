#pragma once

#include "cowsim/routing/DependencyGraph.h"

#include <optional>
#include <vector>

namespace cowsim {

/// A route from each working port of each active host to each active host that the port reaches, itself
/// included.
class RouteTable {
public:
    virtual ~RouteTable() = default;

    /// Appends the header to `route.flits`, for the port `route.sourcePort`.
    virtual void lookUp(int source, int destination, Route& route) const = 0;
    /// Adds the turns of the routes from these hosts. By default it follows and checks each of them.
    virtual void addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                          DependencyGraph& turns) const;
    /// The pairs of host ports on each channel; empty if the table cannot tell.
    virtual std::vector<double> channelLoads() const { return {}; }
    /// The switch that its spanning tree grew from, if it has one.
    virtual std::optional<int> root() const { return std::nullopt; }

    /// This table, or the one that has taken its place after a failure.
    const RouteTable& current() const { return replacement != nullptr ? *replacement : *this; }
    void replaceBy(const RouteTable& later) { replacement = &later; }

private:
    const RouteTable* replacement = nullptr;
};

/// The port of a destination with the least `length(port)`, among those that `start` reaches.
template <class Length>
const Attachment& nearestPort(const RoutingGraph& fabric, const Attachment& start, int destination,
                              Length length)
{
    if (const Attachment* sole = fabric.soleAttachment(destination))
        return *sole;
    const std::vector<Attachment>& ends = fabric.attachmentsOf(destination);
    // Starting at a different port for each sender spreads the ties.
    const Attachment* nearest = &ends[(start.host + start.hostPort) % ends.size()];
    for (const Attachment& end : ends)
        if (fabric.connects(start.at, end.at) &&
            (!fabric.connects(start.at, nearest->at) || length(end) < length(*nearest)))
            nearest = &end;
    return *nearest;
}

} // namespace cowsim
