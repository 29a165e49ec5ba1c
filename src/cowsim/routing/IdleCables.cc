#include "cowsim/routing/IdleCables.h"

#include "cowsim/routing/NextHops.h"

namespace cowsim {

int wastedCables(const RoutingGraph& fabric, const std::vector<bool>& used)
{
    // All counts are of channels, two to a cable.
    const auto isMuch = [&](int channels) { return channels > 0 && channels * 10 >= fabric.channelCount(); };
    std::vector<bool> idle(used.size());
    int idleCount = 0;
    for (int id = 0; id < fabric.channelCount(); ++id) {
        idle[id] = !used[id] && !used[fabric.channelAt(fabric.channel(id).to, fabric.channel(id).farPort)];
        idleCount += idle[id] ? 1 : 0;
    }
    if (!isMuch(idleCount))
        return 0;
    int useful = 0;
    NextHops shortest(fabric);
    for (const int to : fabric.edgeSwitches()) {
        shortest.aimAt(to);
        std::vector<bool> passed(fabric.switchCount());
        for (auto at = shortest.switches().rbegin(); at != shortest.switches().rend(); ++at) {
            if (!passed[*at] && fabric.attachmentsAt(*at).empty())
                continue;
            for (const int id : shortest.options(*at)) {
                passed[fabric.channel(id).to] = true;
                useful += idle[id] ? 1 : 0;
                idle[id] = false;
            }
        }
        if (isMuch(useful))
            return idleCount / 2;
    }
    return 0;
}

} // namespace cowsim
