#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <vector>

namespace cowsim {

/// Gives the switches in use different heights, such that each but the highest of its rail has a higher
/// neighbour.
using Heights = std::vector<int> (*)(const RoutingGraph& fabric, int root);

/// Up is towards the lower (distance from the root, switch number).
std::vector<int> breadthFirstHeights(const RoutingGraph& fabric, int root);

/// After Sancho, Robles and Duato: heights rise along the main branch of a depth-first tree, and a side
/// branch lies just below the switch that it hangs from, its leaf lowest.
std::vector<int> depthFirstHeights(const RoutingGraph& fabric, int root);

/// The lowest-numbered switch whose breadth-first tree has the fewest levels.
int shallowestRoot(const RoutingGraph& fabric);

} // namespace cowsim
