#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <optional>
#include <vector>

namespace cowsim {

/// A network in levels, with its hosts on or near the lowest.
struct FatTree {
    /// Nothing if over a tenth of the cables stay within a level, or over a tenth of the pairs of host ports
    /// have no path that goes up and then down.
    static std::optional<FatTree> recognise(const RoutingGraph& fabric);

    /// Heights that give every pair of hosts an up*/down* path, and keep all the top switches in use. Hosts
    /// on two spines that no higher switch joins then meet below, at one leaf. Nothing if no such leaf is
    /// found.
    std::optional<std::vector<int>> heightsForOneLane(const RoutingGraph& fabric) const;

    std::vector<int> levels;   ///< links from the nearest leaf
    std::vector<int> heights;  ///< for up*/down*: by level, then by switch number
    bool joinsAllHosts = true; ///< every pair has a path up and then down
};

} // namespace cowsim
