#pragma once

#include "cowsim/routing/RoutingGraph.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cowsim {

/// The turns from one lane of a channel into the next that packets may take. Routes whose turns form no cycle
/// cannot deadlock (Dally and Seitz). Links to and from hosts are on no cycle, as a NIC takes all it is sent.
///
/// Channels are given and returned as from onLane().
class DependencyGraph {
public:
    explicit DependencyGraph(const RoutingGraph& itsFabric);

    /// `in` ends at the switch that `out` leaves.
    bool has(int in, int out) const
    {
        const Words& words = planes[planeOf(in, out)];
        return !words.empty() && (words[index(in, out) / 64] & bit(in, out)) != 0;
    }
    void add(int in, int out) { plane(in, out)[index(in, out) / 64] |= bit(in, out); }
    void remove(int in, int out) { plane(in, out)[index(in, out) / 64] &= ~bit(in, out); }
    /// On lane 0: all turns between the cables that run beside these two.
    void addWithParallels(int in, int out);
    void removeWithParallels(int in, int out);
    void addAll(const DependencyGraph& other);
    /// Adds the turns of a result of RoutingGraph::follow().
    void addRoute(const std::vector<int>& taken);

    /// Counts a lane that may be on no turn.
    void useLane(int lane) { lanes = std::max(lanes, lane + 1); }
    void useLanesOf(const Route& route);
    /// The highest lane in use, plus one.
    int laneCount() const { return lanes; }

    /// The channels of a shortest cycle through `first`, from that one on; empty if there is none.
    std::vector<int> cycleThrough(int first) const;
    /// Some short cycle; empty if there is none.
    std::vector<int> findCycle() const;

private:
    using Words = std::vector<std::uint64_t>;

    static std::size_t planeOf(int in, int out) { return laneOfChannel(in) * maxLanes + laneOfChannel(out); }
    Words& plane(int in, int out)
    {
        Words& words = planes[planeOf(in, out)];
        if (words.empty()) {
            words.resize(wordCount);
            useLane(std::max(laneOfChannel(in), laneOfChannel(out)));
        }
        return words;
    }
    std::size_t place(int laned) const;
    /// The next channel that `in` turns into, or -1 after the last. `tried` starts at 0.
    int nextTurn(int in, int& tried) const;
    std::size_t index(int in, int out) const
    {
        return firstTurn[channelOf(in)] + fabric->channel(channelOf(out)).link;
    }
    std::uint64_t bit(int in, int out) const { return std::uint64_t{1} << (index(in, out) % 64); }

    const RoutingGraph* fabric;
    std::vector<std::size_t> firstTurn;
    std::size_t wordCount = 0;
    std::vector<Words> planes; ///< one for each lane in and lane out, empty until it has a turn
    int lanes = 1;
};

} // namespace cowsim
