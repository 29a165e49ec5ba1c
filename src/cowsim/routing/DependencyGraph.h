#pragma once

#include "cowsim/routing/Fabric.h"

#include <cstddef>
#include <vector>

namespace cowsim {

/// The turns from one channel into the next that packets may take. Routes whose turns form no cycle
/// cannot deadlock (Dally and Seitz). Links to and from hosts are on no cycle, as a NIC never says STOP.
class DependencyGraph {
public:
    explicit DependencyGraph(const Fabric& itsFabric);

    /// `in` ends at the switch that `out` leaves.
    bool has(int in, int out) const { return turns[index(in, out)]; }
    void add(int in, int out) { turns[index(in, out)] = true; }
    void remove(int in, int out) { turns[index(in, out)] = false; }
    /// Adds the turns of a result of Fabric::follow().
    void addRoute(const std::vector<int>& taken);

    /// The channels of a shortest cycle through `first`, from that one on; empty if there is none.
    std::vector<int> cycleThrough(int first) const;
    /// Some short cycle; empty if there is none.
    std::vector<int> findCycle() const;

private:
    std::size_t index(int in, int out) const { return firstTurn[in] + fabric->channel(out).link; }

    const Fabric* fabric;
    std::vector<std::size_t> firstTurn;
    std::vector<bool> turns;
};

} // namespace cowsim
