#include "cowsim/routing/Candidates.h"

#include <algorithm>
#include <limits>

namespace cowsim {
namespace {

/// Keeps counts finite on long chains of parallel cables.
constexpr double mostPaths = 1e300;

} // namespace

Candidates::Candidates(const MoveGraph& itsGraph, bool fewestItbs)
    : graph(itsGraph), itbCost(fewestItbs ? 1 : 0)
{
}

void Candidates::aimAt(int destination)
{
    nodes.assign(graph.stateCount(), Node());
    kept.clear();
    reached = graph.statesAt(destination);
    for (const int state : reached)
        nodes[state].hops = 0;
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const int state = reached[next];
        if (nodes[state].hops > 0)
            keepOptions(state);
        for (const int earlier : graph.statesBefore(state)) {
            if (nodes[earlier].hops < 0) {
                nodes[earlier].hops = nodes[state].hops + 1;
                reached.push_back(earlier);
            }
        }
    }
}

void Candidates::keepOptions(int state)
{
    Node& node = nodes[state];
    node.firstOption = static_cast<int>(kept.size());
    node.itbs = std::numeric_limits<int>::max();
    for (const Move& move : graph.movesFrom(state)) {
        const Node& next = nodes[move.next];
        if (next.hops != node.hops - 1)
            continue;
        const int itbs = next.itbs + (move.step.itb() == Itb::None ? 0 : itbCost);
        if (itbs < node.itbs) {
            node.itbs = itbs;
            node.paths = 0;
            kept.erase(kept.begin() + node.firstOption, kept.end());
        }
        if (itbs == node.itbs) {
            node.paths = std::min(node.paths + next.paths, mostPaths);
            kept.push_back(move);
        }
    }
    node.lastOption = static_cast<int>(kept.size());
}

void Candidates::draw(int state, Random& random, std::vector<Step>& path) const
{
    while (hops(state) > 0) {
        const Span<const Move> choices = options(state);
        const Move* move = choices.begin();
        if (choices.size() > 1) {
            double ticket = random.uniform() * pathCount(state);
            while (move + 1 != choices.end() && (ticket -= pathCount(move->next)) >= 0)
                ++move;
        }
        path.push_back(move->step);
        state = move->next;
    }
}

void Candidates::takeFirst(int state, std::vector<Step>& path) const
{
    for (; hops(state) > 0; state = options(state).begin()->next)
        path.push_back(options(state).begin()->step);
}

} // namespace cowsim
