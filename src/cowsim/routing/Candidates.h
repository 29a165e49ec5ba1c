#pragma once

#include "cowsim/kernel/Random.h"
#include "cowsim/routing/MoveGraph.h"

#include <vector>

namespace cowsim {

/// All the shortest paths of a MoveGraph to one switch. They are counted and never listed, as their
/// number explodes in large networks.
class Candidates {
public:
    /// With `fewestItbs`, only the shortest paths that have the fewest ITBs count.
    Candidates(const MoveGraph& itsGraph, bool fewestItbs);

    void aimAt(int destination);

    /// The states that reach the destination, the nearest first.
    const std::vector<int>& states() const { return reached; }
    /// The moves that begin a candidate, in the order of their ports; none at the destination.
    Span<const Move> options(int state) const
    {
        return {kept.data() + nodes[state].firstOption, kept.data() + nodes[state].lastOption};
    }
    int hops(int state) const { return nodes[state].hops; }
    double pathCount(int state) const { return nodes[state].paths; }

    /// Appends a candidate, each with the same probability.
    void draw(int state, Random& random, std::vector<Step>& path) const;
    /// Appends the candidate that takes the lowest port at each switch, which is also the first that a
    /// breadth-first search from the source finds.
    void takeFirst(int state, std::vector<Step>& path) const;

private:
    struct Node {
        int hops = -1;
        int itbs = 0;
        int firstOption = 0;
        int lastOption = 0;
        double paths = 1;
    };

    void keepOptions(int state);

    const MoveGraph& graph;
    int itbCost;
    std::vector<Node> nodes;
    std::vector<int> reached;
    std::vector<Move> kept;
};

} // namespace cowsim
