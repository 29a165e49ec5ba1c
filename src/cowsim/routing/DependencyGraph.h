#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cowsim {

/// The turns from one channel into the next that packets may take. Routes whose turns form no cycle
/// cannot deadlock (Dally and Seitz). Links to and from hosts are on no cycle, as a NIC never says STOP.
class DependencyGraph {
public:
    explicit DependencyGraph(const RoutingGraph& itsFabric);

    /// `in` ends at the switch that `out` leaves.
    bool has(int in, int out) const { return (words[index(in, out) / 64] & bit(in, out)) != 0; }
    void add(int in, int out) { words[index(in, out) / 64] |= bit(in, out); }
    void remove(int in, int out) { words[index(in, out) / 64] &= ~bit(in, out); }
    void addAll(const DependencyGraph& other);
    /// Adds the turns of a result of RoutingGraph::follow().
    void addRoute(const std::vector<int>& taken);

    /// The channels of a shortest cycle through `first`, from that one on; empty if there is none.
    std::vector<int> cycleThrough(int first) const;
    /// Some short cycle; empty if there is none.
    std::vector<int> findCycle() const;

private:
    std::size_t index(int in, int out) const { return firstTurn[in] + fabric->channel(out).link; }
    std::uint64_t bit(int in, int out) const { return std::uint64_t{1} << (index(in, out) % 64); }

    const RoutingGraph* fabric;
    std::vector<std::size_t> firstTurn;
    std::vector<std::uint64_t> words;
};

} // namespace cowsim
