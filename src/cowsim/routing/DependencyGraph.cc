#include "cowsim/routing/DependencyGraph.h"

#include <algorithm>
#include <cstdint>

namespace cowsim {

DependencyGraph::DependencyGraph(const RoutingGraph& itsFabric) : fabric(&itsFabric)
{
    std::size_t count = 0;
    for (int in = 0; in < fabric->channelCount(); ++in) {
        firstTurn.push_back(count);
        count += fabric->degree(fabric->channel(in).to);
    }
    words.resize(count / 64 + 1);
}

void DependencyGraph::addAll(const DependencyGraph& other)
{
    for (std::size_t word = 0; word < words.size(); ++word)
        words[word] |= other.words[word];
}

void DependencyGraph::addRoute(const std::vector<int>& taken)
{
    for (std::size_t next = 1; next < taken.size(); ++next)
        if (taken[next - 1] != RoutingGraph::cut && taken[next] != RoutingGraph::cut)
            add(taken[next - 1], taken[next]);
}

std::vector<int> DependencyGraph::cycleThrough(int first) const
{
    std::vector<int> before(fabric->channelCount(), -1);
    std::vector<int> reached{first};
    for (std::size_t next = 0; next < reached.size() && before[first] < 0; ++next) {
        const int in = reached[next];
        const int at = fabric->channel(in).to;
        for (int out = fabric->firstChannel(at); out < fabric->firstChannel(at + 1); ++out) {
            if (before[out] < 0 && has(in, out)) {
                before[out] = in;
                reached.push_back(out);
            }
        }
    }
    if (before[first] < 0)
        return {};
    std::vector<int> cycle{before[first]};
    while (cycle.back() != first)
        cycle.push_back(before[cycle.back()]);
    std::reverse(cycle.begin(), cycle.end());
    return cycle;
}

std::vector<int> DependencyGraph::findCycle() const
{
    enum Visit : std::uint8_t { New, Open, Closed };
    std::vector<Visit> visits(fabric->channelCount(), New);
    std::vector<int> tried(fabric->channelCount());
    std::vector<int> trail;
    for (int first = 0; first < fabric->channelCount(); ++first) {
        if (visits[first] == New)
            trail.push_back(first);
        while (!trail.empty()) {
            const int in = trail.back();
            const int at = fabric->channel(in).to;
            visits[in] = Open;
            if (tried[in] == fabric->degree(at)) {
                visits[in] = Closed;
                trail.pop_back();
            } else if (const int out = fabric->firstChannel(at) + tried[in]++; has(in, out)) {
                if (visits[out] == Open)
                    return cycleThrough(out);
                if (visits[out] == New)
                    trail.push_back(out);
            }
        }
    }
    return {};
}

} // namespace cowsim
