#pragma once

#include "cowsim/routing/MoveGraph.h"

#include <cstdint>
#include <memory>
#include <optional>

namespace cowsim {

/// How a table picks among the shortest paths that a rule allows.
struct PathChoice {
    std::uint64_t key = 0; ///< seeds the draws; a switch pair with the same candidates draws the same one
    bool fewestItbs = false;
    bool first = false;   ///< instead of a uniform draw
    bool balance = false; ///< then move paths off the busiest links
    int ways = 1;         ///< the most paths for a switch pair; large networks get fewer
    ItbHost itbHost = ItbHost::Drawn;
};

std::unique_ptr<PathTable> choosePaths(const RoutingGraph& fabric, const MoveGraph& graph,
                                       const PathChoice& choice, std::optional<int> root);

} // namespace cowsim
