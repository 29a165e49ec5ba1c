#include "cowsim/routing/DragonflyRoutes.h"

namespace cowsim {

int DragonflyRoutes::tableLane(int at, int in, int /*out*/, int /*level*/) const
{
    const FarEnd& before = fabric.portsOf(at)[in];
    return before.kind == FarEnd::Switch && shape.groupOf(before.node) != shape.groupOf(at) ? 1 : 0;
}

void DragonflyRoutes::addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& sources,
                               DependencyGraph& turns) const
{
    using Ports = std::vector<const Attachment*>;
    std::vector<Ports> starts(shape.groupCount());
    std::vector<Ports> ends(shape.groupCount());
    std::vector<bool> sends(fabric.switchCount());
    for (const int source : sources) {
        for (const Attachment& start : fabric.attachmentsOf(source)) {
            if (!sends[start.at])
                starts[shape.groupOf(start.at)].push_back(&start);
            sends[start.at] = true;
        }
    }
    forEachWay([&](const Attachment& end) { ends[shape.groupOf(end.at)].push_back(&end); });

    // All routes between two groups share one global cable. Before it they differ only by their start, and
    // after it only by their end. A route within a group has no turn.
    for (const Ports& from : starts) {
        for (const Ports& to : ends) {
            if (from.empty() || to.empty())
                continue;
            for (const Attachment* start : from)
                addTurnsOf(*start, *to.front(), turns);
            for (const Attachment* end : to)
                addTurnsOf(*from.front(), *end, turns);
        }
    }
}

std::vector<double> DragonflyRoutes::channelLoads() const
{
    const auto portsAt = [&](int at) { return static_cast<double>(fabric.attachmentsAt(at).size()); };
    std::vector<double> portsIn(shape.groupCount());
    for (const int at : fabric.edgeSwitches())
        portsIn[shape.groupOf(at)] += portsAt(at);
    std::vector<double> portsBeyond(fabric.switchCount()); // in the groups that a switch has cables to
    for (int id = 0; id < fabric.channelCount(); ++id)
        if (shape.isGlobal(id))
            portsBeyond[fabric.channel(id).from] += portsIn[shape.groupOf(fabric.channel(id).to)];

    std::vector<double> loads;
    for (int id = 0; id < fabric.channelCount(); ++id) {
        const int from = fabric.channel(id).from;
        const int to = fabric.channel(id).to;
        loads.push_back(shape.isGlobal(id) ? portsIn[shape.groupOf(from)] * portsIn[shape.groupOf(to)]
                                           : portsAt(from) * (portsAt(to) + portsBeyond[to]) +
                                                 portsBeyond[from] * portsAt(to));
    }
    return loads;
}

} // namespace cowsim
