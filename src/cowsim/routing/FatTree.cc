#include "cowsim/routing/FatTree.h"

#include "cowsim/routing/NextHops.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cowsim {
namespace {

/// Sets of spines that leaves join.
class Pods {
public:
    explicit Pods(const RoutingGraph& itsFabric) : fabric(itsFabric), pods(fabric.switchCount(), none) {}

    void addLeaf(int leaf)
    {
        for (int id = fabric.firstChannel(leaf); id < fabric.firstChannel(leaf + 1); ++id) {
            const int spine = fabric.channel(id).to;
            if (const int old = pods[spine]; old != none && old != leaf)
                std::replace(pods.begin(), pods.end(), old, leaf);
            pods[spine] = leaf;
        }
    }

    bool joinsTwo(int at) const
    {
        std::set<int> met;
        for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id)
            met.insert(pods[fabric.channel(id).to]);
        met.erase(none);
        return met.size() > 1;
    }

private:
    static constexpr int none = -1;
    const RoutingGraph& fabric;
    std::vector<int> pods; ///< of each switch, named by a leaf
};

/// Real trees have a few hosts on their higher switches. So a switch is no leaf beside a leaf with more
/// hosts, nor if it joins two pods and has at most half the hosts of the fullest leaf.
std::vector<int> levelsAboveLeaves(const RoutingGraph& fabric)
{
    std::vector<int> fullestFirst = fabric.edgeSwitches();
    std::stable_sort(fullestFirst.begin(), fullestFirst.end(), [&](int a, int b) {
        return fabric.attachmentsAt(a).size() > fabric.attachmentsAt(b).size();
    });
    std::vector<int> levels(fabric.switchCount(), -1);
    std::vector<int> reached;
    const auto climbFrom = [&](int at) {
        for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id) {
            if (const int above = fabric.channel(id).to; levels[above] < 0) {
                levels[above] = levels[at] + 1;
                reached.push_back(above);
            }
        }
    };
    Pods pods(fabric);
    for (const int at : fullestFirst) {
        const bool hasFew =
            2 * fabric.attachmentsAt(at).size() <= fabric.attachmentsAt(fullestFirst[0]).size();
        if (levels[at] < 0 && !(hasFew && pods.joinsTwo(at))) {
            levels[at] = 0;
            pods.addLeaf(at);
            climbFrom(at);
        }
    }
    for (std::size_t next = 0; next < reached.size(); ++next) // NOLINT(modernize-loop-convert): it grows
        climbFrom(reached[next]);
    return levels;
}

/// Pairs of host ports without an up*/down* path. The count stops once it is above `most`.
double strandedPairs(const RoutingGraph& fabric, const std::vector<int>& heights, double most)
{
    NextHops hops(fabric, heights);
    double stranded = 0;
    for (const int to : fabric.edgeSwitches()) {
        hops.aimAt(to);
        stranded += hops.strandedPorts() * static_cast<double>(fabric.attachmentsAt(to).size());
        if (stranded > most)
            break;
    }
    return stranded;
}

/// A leaf and all the switches that it reaches by going up.
std::vector<int> coneAbove(const RoutingGraph& fabric, const std::vector<int>& levels, int leaf)
{
    std::vector<int> cone{leaf};
    std::vector<bool> within(fabric.switchCount());
    for (std::size_t next = 0; next < cone.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
        const int at = cone[next];
        for (int id = fabric.firstChannel(at); id < fabric.firstChannel(at + 1); ++id) {
            if (const int above = fabric.channel(id).to; levels[above] > levels[at] && !within[above]) {
                within[above] = true;
                cone.push_back(above);
            }
        }
    }
    return cone;
}

} // namespace

std::optional<FatTree> FatTree::recognise(const RoutingGraph& fabric)
{
    FatTree tree;
    tree.levels = levelsAboveLeaves(fabric);
    int sideways = 0;
    for (int id = 0; id < fabric.channelCount(); ++id)
        sideways += tree.levels[fabric.channel(id).from] == tree.levels[fabric.channel(id).to] ? 1 : 0;
    if (sideways * 10 > fabric.channelCount())
        return std::nullopt;

    double ports = 0;
    for (int at = 0; at < fabric.switchCount(); ++at) {
        tree.heights.push_back(tree.levels[at] * fabric.switchCount() - at);
        ports += static_cast<double>(fabric.attachmentsAt(at).size());
    }
    const double most = ports * ports / 10;
    const double stranded = strandedPairs(fabric, tree.heights, most);
    if (stranded > most)
        return std::nullopt;
    tree.joinsAllHosts = stranded == 0;
    return tree;
}

std::optional<std::vector<int>> FatTree::heightsForOneLane(const RoutingGraph& fabric) const
{
    if (joinsAllHosts)
        return heights;
    // Turning a leaf's cone upside down, above all else, makes that leaf the one place where a route may
    // go down the tree and up again. On a whole tree, no shortest path between leaves is lost by it.
    std::vector<std::pair<std::size_t, int>> leaves;
    for (const int at : fabric.edgeSwitches())
        if (levels[at] == 0)
            leaves.emplace_back(coneAbove(fabric, levels, at).size(), at);
    std::sort(leaves.rbegin(), leaves.rend());
    constexpr std::size_t mostTried = 16;
    leaves.resize(std::min(leaves.size(), mostTried));
    const int top = *std::max_element(heights.begin(), heights.end());
    for (const auto& [size, leaf] : leaves) {
        std::vector<int> turned = heights;
        for (const int at : coneAbove(fabric, levels, leaf))
            turned[at] = 2 * top + 1 - heights[at];
        if (strandedPairs(fabric, turned, 0) == 0)
            return turned;
    }
    return std::nullopt;
}

} // namespace cowsim
