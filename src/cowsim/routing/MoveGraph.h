#pragma once

#include "cowsim/routing/DependencyGraph.h"
#include "cowsim/routing/PathTable.h"

#include <vector>

namespace cowsim {

/// What becomes of a turn that a routing's rule forbids.
enum class ForbiddenTurns : std::uint8_t {
    Avoided,
    Buffered, ///< taken through an ITB, where the switch has a host
};

struct Move {
    int next; ///< the state that it leads to
    int channel;
    Step step;
};

/// The moves that a rule allows. A state is a switch together with what the rule remembers of the way
/// there. A packet starts in the state with the number of its switch.
class MoveGraph {
public:
    /// Up*/down*: a link goes up towards the switch of greater height, and no path goes up after down.
    static MoveGraph upDown(const RoutingGraph& fabric, const std::vector<int>& heights,
                            ForbiddenTurns forbidden);
    /// Any set of turns. After channel c, a packet is in state RoutingGraph::switchCount() + c.
    static MoveGraph ofTurns(const RoutingGraph& fabric, const DependencyGraph& allowed,
                             ForbiddenTurns forbidden);

    int stateCount() const { return static_cast<int>(moveStart.size()) - 1; }
    const std::vector<int>& statesAt(int at) const { return states[at]; }
    /// In the order of their ports.
    Span<const Move> movesFrom(int state) const
    {
        return {moves.data() + moveStart[state], moves.data() + moveStart[state + 1]};
    }
    const std::vector<int>& statesBefore(int state) const { return before[state]; }

private:
    MoveGraph(const RoutingGraph& fabric, int stateCount) : states(fabric.switchCount()), before(stateCount)
    {
    }

    template <class Allows, class Next>
    void addState(const RoutingGraph& fabric, int at, ForbiddenTurns forbidden, Allows allows, Next next);

    std::vector<Move> moves;
    std::vector<int> moveStart{0};
    std::vector<std::vector<int>> states;
    std::vector<std::vector<int>> before;
};

} // namespace cowsim
