#pragma once

#include "cowsim/routing/MoveGraph.h"

namespace cowsim {

struct QueueTuning {
    int passes = 0; ///< over all paths; large networks get fewer
    int detour = 0; ///< links that a path may have beyond the fewest
};

/// Lays each path of a table anew, with its ITBs, where a BlockingModel of uniform traffic finds it cheapest.
/// A turn for which `rule` needs an ITB always keeps one, so the table stays free of deadlock.
void tuneQueues(const RoutingGraph& fabric, const MoveGraph& rule, const QueueTuning& tuning,
                PathTable& table);

} // namespace cowsim
