#include "cowsim/routing/SpanningTrees.h"

#include <algorithm>
#include <list>
#include <utility>

namespace cowsim {
namespace {

/// `root`, and the most central switch of each other rail.
std::vector<int> rootsOfRails(const RoutingGraph& fabric, int root)
{
    std::vector<int> roots{root};
    if (fabric.railCount() > 1)
        for (const int at : fabric.switchesFromCentre())
            if (std::none_of(roots.begin(), roots.end(),
                             [&](int other) { return fabric.connects(at, other); }))
                roots.push_back(at);
    return roots;
}

} // namespace

int shallowestRoot(const RoutingGraph& fabric)
{
    std::vector<std::pair<int, int>> depths;
    for (const int root : fabric.switchesFromCentre()) {
        int depth = 0;
        for (const int links : fabric.distancesTo(root))
            if (links != RoutingGraph::unreached)
                depth = std::max(depth, links);
        depths.emplace_back(depth, root);
    }
    return std::min_element(depths.begin(), depths.end())->second;
}

std::vector<int> breadthFirstHeights(const RoutingGraph& fabric, int root)
{
    std::vector<int> heights(fabric.switchCount());
    for (const int top : rootsOfRails(fabric, root))
        for (int at = 0; at < fabric.switchCount(); ++at)
            if (fabric.connects(at, top))
                heights[at] = -(fabric.distance(at, top) * fabric.switchCount() + at);
    return heights;
}

std::vector<int> depthFirstHeights(const RoutingGraph& fabric, int root)
{
    std::vector<int> remoteness(fabric.switchCount());
    int rank = 0;
    for (const int at : fabric.switchesFromCentre())
        remoteness[at] = rank++;

    std::vector<bool> inTree(fabric.switchCount());
    std::vector<int> linksIntoTree(fabric.switchCount());
    const auto merit = [&](int at) { return std::pair(linksIntoTree[at], remoteness[at]); };
    std::list<int> rising;
    std::vector<std::list<int>::iterator> branch;
    const auto grow = [&](int at, std::list<int>::iterator below) {
        branch.push_back(rising.insert(below, at));
        inTree[at] = true;
        for (int out = fabric.firstChannel(at); out < fabric.firstChannel(at + 1); ++out)
            ++linksIntoTree[fabric.channel(out).to];
    };

    for (const int top : rootsOfRails(fabric, root)) {
        bool onMainBranch = true;
        for (grow(top, rising.end()); !branch.empty();) {
            const int at = *branch.back();
            int next = -1;
            for (int out = fabric.firstChannel(at); out < fabric.firstChannel(at + 1); ++out)
                if (const int to = fabric.channel(out).to;
                    !inTree[to] && (next < 0 || merit(to) > merit(next)))
                    next = to;
            if (next >= 0) {
                grow(next, onMainBranch ? rising.end() : branch.back());
            } else {
                onMainBranch = false;
                branch.pop_back();
            }
        }
    }

    std::vector<int> heights(fabric.switchCount());
    int height = 0;
    for (const int at : rising)
        heights[at] = height++;
    return heights;
}

} // namespace cowsim
