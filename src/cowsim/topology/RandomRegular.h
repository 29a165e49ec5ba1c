#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace cowsim {

using Edges = std::vector<std::pair<int, int>>;

/// A random connected graph in which each node has `degree` different neighbours, as sorted edges.
/// Such a graph must exist. Up to degree 5 every one is exactly as likely.
Edges randomRegularGraph(int nodes, int degree, std::uint64_t seed);

/// A random tree in which each node joins an earlier one, and then each node in turn joins random others
/// until it has `degree` neighbours or none is left. The edges are in the order in which they were made.
Edges grownGraph(int nodes, int degree, std::uint64_t seed);

} // namespace cowsim
