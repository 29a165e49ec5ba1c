#include "cowsim/routing/DependencyGraph.h"

#include <algorithm>
#include <cstdint>

namespace cowsim {

DependencyGraph::DependencyGraph(const RoutingGraph& itsFabric)
    : fabric(&itsFabric), planes(std::size_t{maxLanes} * maxLanes)
{
    std::size_t count = 0;
    for (int in = 0; in < fabric->channelCount(); ++in) {
        firstTurn.push_back(count);
        count += fabric->degree(fabric->channel(in).to);
    }
    wordCount = count / 64 + 1;
}

void DependencyGraph::addWithParallels(int in, int out)
{
    if (!fabric->hasParallels())
        add(in, out);
    else
        for (const int from : fabric->parallels(in))
            for (const int to : fabric->parallels(out))
                add(from, to);
}

void DependencyGraph::removeWithParallels(int in, int out)
{
    for (const int from : fabric->parallels(in))
        for (const int to : fabric->parallels(out))
            remove(from, to);
}

void DependencyGraph::addAll(const DependencyGraph& other)
{
    useLane(other.lanes - 1);
    for (std::size_t next = 0; next < planes.size(); ++next) {
        if (other.planes[next].empty())
            continue;
        planes[next].resize(wordCount);
        for (std::size_t word = 0; word < wordCount; ++word)
            planes[next][word] |= other.planes[next][word];
    }
}

void DependencyGraph::useLanesOf(const Route& route)
{
    for (const RouteFlit step : route.flits)
        if (step != itbMarker)
            useLane(laneOf(step));
}

void DependencyGraph::addRoute(const std::vector<int>& taken)
{
    for (std::size_t next = 1; next < taken.size(); ++next)
        if (taken[next - 1] != RoutingGraph::cut && taken[next] != RoutingGraph::cut)
            add(taken[next - 1], taken[next]);
}

std::size_t DependencyGraph::place(int laned) const
{
    return static_cast<std::size_t>(laneOfChannel(laned)) * fabric->channelCount() + channelOf(laned);
}

int DependencyGraph::nextTurn(int in, int& tried) const
{
    const int at = fabric->channel(channelOf(in)).to;
    const int degree = fabric->degree(at);
    for (int lane = tried / degree; lane < lanes; tried = ++lane * degree) {
        const int first = onLane(fabric->firstChannel(at), lane);
        if (planes[planeOf(in, first)].empty())
            continue;
        while (tried < (lane + 1) * degree)
            if (const int out = first + tried++ - lane * degree; has(in, out))
                return out;
    }
    return -1;
}

std::vector<int> DependencyGraph::cycleThrough(int first) const
{
    std::vector<int> before(place(onLane(0, lanes)), -1);
    std::vector<int> reached{first};
    for (std::size_t next = 0; next < reached.size() && before[place(first)] < 0; ++next) {
        const int in = reached[next];
        int tried = 0;
        for (int out = nextTurn(in, tried); out >= 0; out = nextTurn(in, tried)) {
            if (before[place(out)] < 0) {
                before[place(out)] = in;
                reached.push_back(out);
            }
        }
    }
    if (before[place(first)] < 0)
        return {};
    std::vector<int> cycle{before[place(first)]};
    while (cycle.back() != first)
        cycle.push_back(before[place(cycle.back())]);
    std::reverse(cycle.begin(), cycle.end());
    return cycle;
}

std::vector<int> DependencyGraph::findCycle() const
{
    enum Visit : std::uint8_t { New, Open, Closed };
    std::vector<Visit> visits(place(onLane(0, lanes)), New);
    std::vector<int> tried(visits.size());
    std::vector<int> trail;
    for (int first = 0; first < static_cast<int>(visits.size()); ++first) {
        if (visits[first] == New)
            trail.push_back(onLane(first % fabric->channelCount(), first / fabric->channelCount()));
        while (!trail.empty()) {
            const int in = trail.back();
            visits[place(in)] = Open;
            const int out = nextTurn(in, tried[place(in)]);
            if (out < 0) {
                visits[place(in)] = Closed;
                trail.pop_back();
            } else if (visits[place(out)] == Open) {
                return cycleThrough(out);
            } else if (visits[place(out)] == New) {
                trail.push_back(out);
            }
        }
    }
    return {};
}

} // namespace cowsim
