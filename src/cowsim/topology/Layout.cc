#include "cowsim/topology/Layout.h"

#include <algorithm>
#include <cmath>

namespace cowsim {
namespace {

constexpr double fullTurn = 6.283185307179586;
constexpr double hostSpacing = 56;
constexpr double smallestHostRing = 56;
constexpr double leftMargin = 160; // the mapper and the monitor sit to the left
constexpr double topMargin = 40;
constexpr int largestCircle = 32;

/// Depth first, so that switches that follow each other are mostly linked.
std::vector<int> walkOrder(const Topology& wiring)
{
    const int count = static_cast<int>(wiring.switches.size());
    std::vector<std::vector<int>> neighbours(count);
    for (auto link = wiring.links.rbegin(); link != wiring.links.rend(); ++link) {
        neighbours[link->a].push_back(link->b);
        neighbours[link->b].push_back(link->a);
    }
    std::vector<int> pending;
    for (int node = count - 1; node >= 0; --node)
        pending.push_back(node);
    std::vector<int> order;
    std::vector<bool> seen(count);
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        if (seen[node])
            continue;
        seen[node] = true;
        order.push_back(node);
        pending.insert(pending.end(), neighbours[node].begin(), neighbours[node].end());
    }
    return order;
}

double circleRadius(std::size_t cells)
{
    return cells > 1 ? 0.5 / std::sin(fullTurn / 2 / static_cast<double>(cells)) : 0;
}

/// A circle, where no cable hides another; for large networks a square, filled to and fro.
std::vector<Cell> chooseCells(const Topology& wiring)
{
    const std::vector<int> order = walkOrder(wiring);
    const int count = static_cast<int>(order.size());
    const int side = static_cast<int>(std::ceil(std::sqrt(count)));
    const double radius = circleRadius(order.size());
    std::vector<Cell> cells(count);
    for (int place = 0; place < count; ++place) {
        const double angle = fullTurn * place / count;
        const int row = place / side;
        const int column = row % 2 == 0 ? place % side : side - 1 - place % side;
        cells[order[place]] = count <= largestCircle
                                  ? Cell{radius * (1 - std::cos(angle)), radius * (1 - std::sin(angle))}
                                  : Cell{static_cast<double>(column), static_cast<double>(row)};
    }
    return cells;
}

void moveTo(Topology::Node& node, double x, double y)
{
    node.x = static_cast<int>(std::lround(x));
    node.y = static_cast<int>(std::lround(y));
}

} // namespace

std::vector<Cell> gridCells(const std::vector<int>& sizes)
{
    std::vector<Cell> cells(1);
    double span[2] = {1, 1};
    for (std::size_t dimension = 0; dimension < sizes.size(); ++dimension) {
        const std::size_t stride = cells.size();
        for (std::size_t node = stride; node < stride * sizes[dimension]; ++node) {
            Cell cell = cells[node - stride];
            (dimension % 2 == 0 ? cell.column : cell.row) += span[dimension % 2];
            cells.push_back(cell);
        }
        span[dimension % 2] *= sizes[dimension];
    }
    return cells;
}

void layOut(Topology& wiring, std::vector<Cell> cells)
{
    // On a circle the hosts fan outwards, clear of the cables between switches.
    const bool fanOut =
        cells.empty() && wiring.switches.size() > 2 && wiring.switches.size() <= largestCircle;
    if (cells.empty())
        cells = chooseCells(wiring);

    std::vector<std::vector<int>> hostsAt(cells.size());
    std::vector<bool> placed(wiring.hosts.size());
    std::size_t mostHosts = 0;
    for (const Topology::Link& link : wiring.hostLinks) {
        if (placed[link.a])
            continue;
        placed[link.a] = true;
        hostsAt[link.b].push_back(link.a);
        mostHosts = std::max(mostHosts, hostsAt[link.b].size());
    }
    for (Topology::Node& host : wiring.hosts)
        moveTo(host, leftMargin, topMargin);

    const double arc = fanOut ? fullTurn / 2 : fullTurn;
    const double ring = std::max(smallestHostRing, hostSpacing * static_cast<double>(mostHosts) / arc);
    const double pitch = 2 * ring + hostSpacing;
    for (std::size_t node = 0; node < cells.size(); ++node) {
        const double x = leftMargin + ring + pitch * cells[node].column;
        const double y = topMargin + ring + pitch * cells[node].row;
        moveTo(wiring.switches[node], x, y);
        // Half a step off the axes, which the cables of a grid follow.
        const double step = arc / static_cast<double>(std::max<std::size_t>(hostsAt[node].size(), 4));
        double angle = step / 2;
        if (fanOut) {
            const double radius = circleRadius(cells.size());
            const double outwards = std::atan2(cells[node].row - radius, cells[node].column - radius);
            angle += outwards - step * static_cast<double>(hostsAt[node].size()) / 2;
        }
        for (const int host : hostsAt[node]) {
            moveTo(wiring.hosts[host], x + ring * std::cos(angle), y + ring * std::sin(angle));
            angle += step;
        }
    }
}

} // namespace cowsim
