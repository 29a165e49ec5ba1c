#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace cowsim {

/// A network of equal groups, numbered group by group, with one cable between every two switches of a group
/// and one global cable between every two groups.
class Dragonfly {
public:
    /// Nothing for any other network, or for a dragonfly with a cable missing.
    static std::optional<Dragonfly> recognise(const RoutingGraph& fabric);

    int groupSize() const { return size; }
    int groupCount() const { return groups; }
    int groupOf(int at) const { return at / size; }
    bool isGlobal(int channel) const
    {
        return groupOf(fabric->channel(channel).from) != groupOf(fabric->channel(channel).to);
    }

    /// The first channel towards another group: its global cable, or the one to the switch that has that.
    int channelTowardsGroup(int at, int group) const
    {
        const int global = globals[static_cast<std::size_t>(groupOf(at)) * groups + group];
        const int gateway = fabric->channel(global).from;
        return gateway == at ? global : localChannel(at, gateway);
    }
    /// The first channel of the path to another switch that takes at most one global cable.
    int nextChannel(int at, int to) const
    {
        return groupOf(at) == groupOf(to) ? localChannel(at, to) : channelTowardsGroup(at, groupOf(to));
    }

private:
    Dragonfly(const RoutingGraph& itsFabric, int itsSize);

    int localChannel(int at, int to) const { return locals[static_cast<std::size_t>(at) * size + to % size]; }
    bool sortChannels();

    const RoutingGraph* fabric;
    int size;
    int groups;
    std::vector<int> locals;
    std::vector<int> globals;
};

} // namespace cowsim
