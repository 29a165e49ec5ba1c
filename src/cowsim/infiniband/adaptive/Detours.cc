#include "cowsim/infiniband/adaptive/Detours.h"

namespace cowsim::infiniband {

Detours::Detours(RouteMapper& mapper) : SteeredTable(mapper), dragonfly(Dragonfly::recognise(fabric))
{
    if (dragonfly) {
        mapper.requireLanes(3);
        return;
    }
    for (const int to : fabric.edgeSwitches()) {
        const std::vector<std::uint16_t> distances = fabric.distancesTo(to);
        for (const int from : fabric.edgeSwitches())
            if (fabric.connects(from, to))
                legLanes = std::max<int>(legLanes, distances[from]);
    }
    mapper.requireLanes(2 * legLanes);
    minimal = routesOf("MIN", mapper);
}

/// Every turn that the rule for lanes allows, whether a route takes it or not.
void Detours::addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& /*sources*/,
                       DependencyGraph& turns) const
{
    turns.useLane(dragonfly ? 2 : 2 * legLanes - 1);
    for (int in = 0; in < fabric.channelCount(); ++in) {
        const int at = fabric.channel(in).to;
        for (int out = fabric.firstChannel(at); out < fabric.firstChannel(at + 1); ++out) {
            if (dragonfly) {
                addDragonflyTurns(in, out, turns);
                continue;
            }
            for (int lane = 0; lane + 1 < 2 * legLanes; ++lane) {
                turns.add(onLane(in, lane), onLane(out, lane + 1));
                if (lane < legLanes)
                    turns.add(onLane(in, lane), onLane(out, legLanes));
            }
        }
    }
}

void Detours::addDragonflyTurns(int in, int out, DependencyGraph& turns) const
{
    if (dragonfly->isGlobal(in)) {
        turns.add(onLane(in, 0), onLane(out, 1));
        if (!dragonfly->isGlobal(out))
            turns.add(onLane(in, 1), onLane(out, 2));
    } else if (dragonfly->isGlobal(out)) {
        turns.add(onLane(in, 0), onLane(out, 0));
        turns.add(onLane(in, 1), onLane(out, 1));
    }
}

/// Returns the switch that the step leads to.
int Detours::addStep(int channel, int lane, std::vector<RouteFlit>& steps) const
{
    steps.push_back(routeStep(fabric.channel(channel).port, lane));
    return fabric.channel(channel).to;
}

void Detours::addDirect(int at, const Attachment& end, std::vector<RouteFlit>& steps) const
{
    for (int lane = legLanes; at != end.at; ++lane) {
        if (dragonfly)
            at = addStep(dragonfly->nextChannel(at, end.at),
                         dragonfly->groupOf(at) == dragonfly->groupOf(end.at) ? 2 : 1, steps);
        else
            at = addStep(minimal->nextChannel(at, end), lane, steps);
    }
    steps.push_back(end.port);
}

void Detours::addDetour(int at, const Attachment& end, Random& random, std::vector<RouteFlit>& steps) const
{
    if (dragonfly) {
        const int own = dragonfly->groupOf(at);
        const int last = dragonfly->groupOf(end.at);
        if (own != last && dragonfly->groupCount() > 2) {
            int via = random.below(dragonfly->groupCount() - 2);
            via += via >= std::min(own, last) ? 1 : 0;
            via += via >= std::max(own, last) ? 1 : 0;
            while (dragonfly->groupOf(at) != via)
                at = addStep(dragonfly->channelTowardsGroup(at, via), 0, steps);
        }
    } else if (at != end.at) {
        int via = 0;
        do
            via = fabric.edgeSwitches()[random.below(fabric.edgeSwitches().size())];
        while (!fabric.connects(at, via));
        // MIN spreads the ways to a switch over its hosts.
        const std::vector<Attachment>& ways = fabric.attachmentsAt(via);
        const Attachment& way = ways[random.below(ways.size())];
        for (int lane = 0; at != via; ++lane)
            at = addStep(minimal->nextChannel(at, way), lane, steps);
    }
    addDirect(at, end, steps);
}

} // namespace cowsim::infiniband
