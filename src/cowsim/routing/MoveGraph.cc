#include "cowsim/routing/MoveGraph.h"

namespace cowsim {

template <class Allows, class Next>
void MoveGraph::addState(const RoutingGraph& fabric, int at, ForbiddenTurns forbidden, Allows allows,
                         Next next)
{
    const int state = stateCount();
    const bool buffers = forbidden == ForbiddenTurns::Buffered && !fabric.attachmentsAt(at).empty();
    for (int out = fabric.firstChannel(at); out < fabric.firstChannel(at + 1); ++out) {
        const Channel& channel = fabric.channel(out);
        const bool allowed = allows(out);
        if (channel.to != at && (allowed || buffers)) {
            moves.push_back({next(out), out, Step(channel.link, allowed ? Itb::None : Itb::AnyHost)});
            before[moves.back().next].push_back(state);
        }
    }
    states[at].push_back(state);
    moveStart.push_back(static_cast<int>(moves.size()));
}

MoveGraph MoveGraph::upDown(const RoutingGraph& fabric, const std::vector<int>& heights,
                            ForbiddenTurns forbidden)
{
    const int switches = fabric.switchCount();
    const auto goesDown = [&](int out) {
        return heights[fabric.channel(out).to] < heights[fabric.channel(out).from];
    };
    const auto next = [&](int out) { return fabric.channel(out).to + (goesDown(out) ? switches : 0); };
    MoveGraph graph(fabric, 2 * switches);
    for (const bool wentDown : {false, true})
        for (int at = 0; at < switches; ++at)
            graph.addState(
                fabric, at, forbidden, [&](int out) { return !wentDown || goesDown(out); }, next);
    return graph;
}

MoveGraph MoveGraph::ofTurns(const RoutingGraph& fabric, const DependencyGraph& allowed,
                             ForbiddenTurns forbidden)
{
    const auto next = [&](int out) { return fabric.switchCount() + out; };
    MoveGraph graph(fabric, fabric.switchCount() + fabric.channelCount());
    for (int at = 0; at < fabric.switchCount(); ++at)
        graph.addState(
            fabric, at, forbidden, [](int /*out*/) { return true; }, next);
    for (int in = 0; in < fabric.channelCount(); ++in)
        graph.addState(
            fabric, fabric.channel(in).to, forbidden, [&](int out) { return allowed.has(in, out); }, next);
    return graph;
}

} // namespace cowsim
