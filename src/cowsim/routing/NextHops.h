#pragma once

#include "cowsim/routing/PathTable.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace cowsim {

/// The channels by which each switch may forward to one destination. Whichever each switch picks, the
/// picks form a tree that keeps the rule.
class NextHops {
public:
    /// Without heights, those of all shortest paths. With them, those of short up*/down* paths, on which a
    /// switch that others may reach on their way down goes on down.
    explicit NextHops(const RoutingGraph& itsFabric, std::vector<int> itsHeights = {});

    void aimAt(int to);

    /// The switches on the destination's rail: itself first, and each after all that it may forward to.
    const std::vector<int>& switches() const { return reached; }
    /// In the order of their ports; none at the destination.
    Span<const int> options(int at) const
    {
        return {kept.data() + nodes[at].firstOption, kept.data() + nodes[at].lastOption};
    }
    int hops(int at) const { return nodes[at].hops; }
    /// The host ports whose switches have no up*/down* path. Those go to a switch that has one.
    int strandedPorts() const { return stranded; }

    /// If set, keeps only the options of a switch that have the least key.
    std::function<int(int channel)> preference;

private:
    struct Node {
        int hops = -1;
        int firstOption = 0;
        int lastOption = 0;
        bool settled = false;
        bool descends = false;
    };

    bool allows(int from, int to) const
    {
        return !ruled || heights[to] > heights[from] || nodes[to].descends;
    }
    void settle(int at);
    void reachFrom(int at);
    template <class Key> void keepLeast(int first, Key key);

    const RoutingGraph& fabric;
    std::vector<int> heights;
    bool ruled = false;
    int stranded = 0;
    std::vector<Node> nodes;
    std::vector<int> reached;
    std::vector<int> kept;
};

} // namespace cowsim
