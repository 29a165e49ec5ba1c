#include "cowsim/routing/FatTree.h"

#include "cowsim/routing/NextHops.h"

#include <algorithm>

namespace cowsim {
namespace {

/// Real trees have a few hosts on their spines, so a switch is no leaf beside a leaf with more hosts.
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
    for (const int at : fullestFirst) {
        if (levels[at] < 0) {
            levels[at] = 0;
            climbFrom(at);
        }
    }
    for (std::size_t next = 0; next < reached.size(); ++next) // NOLINT(modernize-loop-convert): it grows
        climbFrom(reached[next]);
    return levels;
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
    NextHops hops(fabric, tree.heights);
    double stranded = 0;
    for (const int to : fabric.edgeSwitches()) {
        hops.aimAt(to);
        stranded += hops.strandedPorts() * static_cast<double>(fabric.attachmentsAt(to).size());
        if (stranded * 10 > ports * ports)
            return std::nullopt;
    }
    tree.joinsAllHosts = stranded == 0;
    return tree;
}

} // namespace cowsim
