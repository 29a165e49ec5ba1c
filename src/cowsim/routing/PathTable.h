#pragma once

#include "cowsim/routing/RouteTable.h"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cowsim {

/// Which host of a switch buffers a packet before it takes the next link.
enum class Itb : std::uint8_t {
    None,
    AnyHost,  ///< as the table's ItbHost says
    LinkHost, ///< the k-th for the switch's k-th link
};

/// Which of a switch's hosts holds an ITB that may be on any.
enum class ItbHost : std::uint8_t {
    Drawn, ///< for each host pair
    First,
    OfLink, ///< as Itb::LinkHost
};

/// One link of a path, in two bytes.
class Step {
public:
    Step(int link, Itb before) : bits(static_cast<std::uint16_t>(link << 2 | static_cast<int>(before))) {}

    /// As Channel::link.
    int link() const { return bits >> 2; }
    Itb itb() const { return static_cast<Itb>(bits & 3); }

private:
    std::uint16_t bits;
};

template <class T> struct Span {
    T* first;
    T* last;

    T* begin() const { return first; }
    T* end() const { return last; }
    std::ptrdiff_t size() const { return last - first; }
};

/// Paths between the switches that have hosts, expanded to routes between hosts on demand. A switch pair
/// may have several paths, its ways, over which its host pairs are dealt out, the sender's rank
/// changing fastest. They are also dealt out over parallel cables, whichever of them a path names.
class PathTable final : public RouteTable {
public:
    static constexpr int mostSwitches = 4096;
    /// The most steps in one table, which then takes 1 GiB.
    static constexpr std::size_t mostSteps = std::size_t{1} << 29U;

    /// `key` seeds the draw of ITB hosts. Throws std::invalid_argument if the paths cannot fit.
    PathTable(const RoutingGraph& itsFabric, int itsWays, std::uint64_t key, std::optional<int> root);

    /// Sets one way from all switches with hosts to one. Calls append(from, steps) for each path.
    template <class Append> void setPaths(int to, int way, Append append)
    {
        Column column;
        column.start.reserve(fabric->edgeSwitches().back() + 2);
        for (const int from : fabric->edgeSwitches()) {
            column.start.resize(from + 1, static_cast<std::uint32_t>(column.steps.size()));
            append(from, column.steps);
            column.start.push_back(static_cast<std::uint32_t>(column.steps.size()));
        }
        replace(columns[to * ways + way], std::move(column));
    }

    void setItbHost(ItbHost rule) { itbHost = rule; }

    int wayCount() const { return ways; }
    /// How many pairs of host ports take a way.
    int pairsOn(int from, int to, int way) const;
    Span<const Step> path(int from, int to, int way) const
    {
        return pathIn<const Step>(columns[to * ways + way], from);
    }
    Span<Step> path(int from, int to, int way) { return pathIn<Step>(columns[to * ways + way], from); }
    /// The pairs of host ports on each channel, before they are dealt out over parallel cables.
    std::vector<double> pathLoads() const;
    std::vector<double> channelLoads() const override;

    /// Calls visit(channel, step) along a path.
    template <class S, class Visit> void walk(int from, Span<S> steps, Visit visit) const
    {
        for (S& step : steps) {
            const int channel = fabric->firstChannel(from) + step.link();
            visit(channel, step);
            from = fabric->channel(channel).to;
        }
    }

    /// Calls visit(from, to, way) for every path.
    template <class Visit> void forEachPath(Visit visit) const
    {
        for (const int to : fabric->edgeSwitches())
            for (const int from : fabric->edgeSwitches())
                for (int way = 0; way < ways && fabric->connects(from, to); ++way)
                    visit(from, to, way);
    }

    void lookUp(int source, int destination, Route& route) const override;
    void addTurns(const RoutingGraph& fabric, const std::vector<int>& sources,
                  DependencyGraph& turns) const override;
    std::optional<int> root() const override { return treeRoot; }

private:
    /// The paths of one way to one switch.
    struct Column {
        std::vector<std::uint32_t> start;
        std::vector<Step> steps;
    };

    template <class S, class C> static Span<S> pathIn(C& column, int from)
    {
        return {column.steps.data() + column.start[from], column.steps.data() + column.start[from + 1]};
    }

    void replace(Column& old, Column column);
    std::size_t firstTurn(int from, int to, int way) const;

    const RoutingGraph* fabric;
    int ways;
    std::uint64_t itbKey;
    ItbHost itbHost = ItbHost::Drawn;
    std::optional<int> treeRoot;
    std::vector<Column> columns;
    std::size_t stepCount = 0;
};

} // namespace cowsim
