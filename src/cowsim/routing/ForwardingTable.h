#pragma once

#include "cowsim/routing/DestinationRoutes.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace cowsim {

/// Routes by destination, kept in a column for each way to each switch with hosts.
class ForwardingTable final : public DestinationRoutes {
public:
    /// Each host port has a way of its own, unless the network is too large for that.
    explicit ForwardingTable(const RoutingGraph& itsFabric, int mostWays = maxPorts);

    int columnCount() const { return firstColumn.back(); }
    int columnOf(int to, int way) const { return firstColumn[to] + way; }
    int columnOf(const Attachment& end) const { return columnOf(end.at, end.rank % wayCount()); }

    int channelIn(int column, int at) const
    {
        const std::uint16_t link = links[place(column, at)];
        return link == noLink ? noChannel : fabric.firstChannel(at) + link;
    }
    void setChannel(int column, int id)
    {
        links[place(column, fabric.channel(id).from)] = fabric.channel(id).link;
    }
    /// The level of the routes from a switch; 0 until it is set.
    int levelIn(int column, int from) const { return levels.empty() ? 0 : levels[place(column, from)]; }
    void setLevel(int column, int from, int level)
    {
        levels.resize(links.size());
        levels[place(column, from)] = static_cast<std::uint8_t>(level);
    }

    int nextChannel(int at, const Attachment& end) const override { return channelIn(columnOf(end), at); }
    bool hasLevels() const override { return !levels.empty(); }
    int level(const Attachment& start, const Attachment& end) const override
    {
        return levelIn(columnOf(end), start.at);
    }
    LaneRule laneRule() const override { return rule; }
    int tableLane(int at, int in, int out, int level) const override
    {
        return laneTables(at, in, out, level);
    }
    std::optional<int> root() const override { return treeRoot; }

    LaneRule rule = LaneRule::Level;
    std::function<int(int at, int in, int out, int level)> laneTables; ///< for LaneRule::Tables
    std::optional<int> treeRoot;

private:
    static constexpr std::uint16_t noLink = 0xffff;

    std::size_t place(int column, int at) const
    {
        return static_cast<std::size_t>(column) * fabric.switchCount() + at;
    }

    std::vector<int> firstColumn{0};
    std::vector<std::uint16_t> links;
    std::vector<std::uint8_t> levels;
};

} // namespace cowsim
