#include "cowsim/routing/SpanningTrees.h"

#include <list>
#include <utility>

namespace cowsim {

std::vector<int> breadthFirstHeights(const RoutingGraph& fabric, int root)
{
    std::vector<int> heights(fabric.switchCount());
    for (const int at : fabric.switchesFromCentre())
        heights[at] = -(fabric.distance(root, at) * fabric.switchCount() + at);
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

    bool onMainBranch = true;
    for (grow(root, rising.end()); !branch.empty();) {
        const int at = *branch.back();
        int next = -1;
        for (int out = fabric.firstChannel(at); out < fabric.firstChannel(at + 1); ++out)
            if (const int to = fabric.channel(out).to; !inTree[to] && (next < 0 || merit(to) > merit(next)))
                next = to;
        if (next >= 0) {
            grow(next, onMainBranch ? rising.end() : branch.back());
        } else {
            onMainBranch = false;
            branch.pop_back();
        }
    }

    std::vector<int> heights(fabric.switchCount());
    int height = 0;
    for (const int at : rising)
        heights[at] = height++;
    return heights;
}

} // namespace cowsim
