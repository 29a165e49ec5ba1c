#include "cowsim/routing/NextHops.h"

#include <algorithm>
#include <utility>

namespace cowsim {

NextHops::NextHops(const RoutingGraph& itsFabric, std::vector<int> itsHeights)
    : fabric(itsFabric), heights(std::move(itsHeights))
{
}

void NextHops::aimAt(int to)
{
    nodes.assign(fabric.switchCount(), Node());
    nodes[to] = {0, 0, 0, true, true};
    kept.clear();
    reached.assign(1, to);
    stranded = 0;
    const auto search = [&] {
        for (std::size_t next = 0; next < reached.size(); ++next) {
            if (!nodes[reached[next]].settled)
                settle(reached[next]);
            if (reached.size() < nodes.size())
                reachFrom(reached[next]);
        }
    };
    ruled = !heights.empty();
    search();
    if (!std::exchange(ruled, false))
        return;
    const std::size_t legal = reached.size();
    search();
    for (std::size_t next = legal; next < reached.size(); ++next)
        stranded += static_cast<int>(fabric.attachmentsAt(reached[next]).size());
}

void NextHops::reachFrom(int at)
{
    for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id) {
        if (const int far = fabric.channel(id).to; nodes[far].hops < 0 && allows(far, at)) {
            nodes[far].hops = nodes[at].hops + 1;
            reached.push_back(far);
        }
    }
}

template <class Key> void NextHops::keepLeast(int first, Key key)
{
    const auto begin = kept.begin() + first;
    const int least =
        key(*std::min_element(begin, kept.end(), [&](int a, int b) { return key(a) < key(b); }));
    kept.erase(std::remove_if(begin, kept.end(), [&](int id) { return key(id) != least; }), kept.end());
}

void NextHops::settle(int at)
{
    Node& node = nodes[at];
    node.firstOption = static_cast<int>(kept.size());
    for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id)
        if (const int to = fabric.channel(id).to;
            nodes[to].hops == node.hops - 1 && nodes[to].settled && allows(at, to))
            kept.push_back(id);
    if (ruled) {
        const auto goesUp = [&](int id) { return heights[fabric.channel(id).to] > heights[at] ? 1 : 0; };
        keepLeast(node.firstOption, goesUp);
        node.descends = goesUp(kept.back()) == 0;
    }
    if (preference)
        keepLeast(node.firstOption, preference);
    node.lastOption = static_cast<int>(kept.size());
    node.settled = true;
}

} // namespace cowsim
