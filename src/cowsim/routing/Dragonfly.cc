#include "cowsim/routing/Dragonfly.h"

#include <cstdint>

namespace cowsim {

Dragonfly::Dragonfly(const RoutingGraph& itsFabric, int itsSize)
    : fabric(&itsFabric), size(itsSize), groups(itsFabric.switchCount() / itsSize),
      locals(static_cast<std::size_t>(itsFabric.switchCount()) * size, -1),
      globals(static_cast<std::size_t>(groups) * groups, -1)
{
}

std::optional<Dragonfly> Dragonfly::recognise(const RoutingGraph& fabric)
{
    const std::int64_t switches = fabric.switchCount();
    for (int size = 2; size < switches; ++size) {
        const std::int64_t groups = switches / size;
        if (switches % size != 0 || switches * (size - 1) + groups * (groups - 1) != fabric.channelCount())
            continue;
        if (Dragonfly dragonfly(fabric, size); dragonfly.sortChannels())
            return dragonfly;
    }
    return std::nullopt;
}

/// There are as many channels as places, so all are filled unless two share one.
bool Dragonfly::sortChannels()
{
    for (int id = 0; id < fabric->channelCount(); ++id) {
        const Channel& link = fabric->channel(id);
        int& place = isGlobal(id)
                         ? globals[static_cast<std::size_t>(groupOf(link.from)) * groups + groupOf(link.to)]
                         : locals[static_cast<std::size_t>(link.from) * size + link.to % size];
        if (place >= 0 || link.from == link.to)
            return false;
        place = id;
    }
    return true;
}

} // namespace cowsim
