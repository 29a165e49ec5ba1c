#include "cowsim/routing/Layering.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace cowsim {
namespace {

constexpr std::size_t mostLayers = 64;
/// Some ten seconds of searching for cycles.
constexpr std::int64_t mostSearchSteps = 3'000'000'000;

/// The turns of one lane. They never form a cycle, as an order of the channels that all of them follow
/// shows; a turn against that order is tested by mending it.
class Layer {
public:
    Layer(const RoutingGraph& itsFabric, std::vector<int> firstOrder)
        : fabric(&itsFabric), turns(itsFabric), refused(itsFabric), order(std::move(firstOrder)),
          places(order.size()), found(order.size())
    {
        for (std::size_t place = 0; place < order.size(); ++place)
            places[order[place]] = static_cast<int>(place);
    }

    /// Adds all turns of a path, or none.
    bool take(const std::vector<int>& path, std::int64_t& steps)
    {
        fresh.clear();
        for (std::size_t next = 1; next < path.size(); ++next) {
            if (refused.has(path[next - 1], path[next]))
                return false;
            if (!turns.has(path[next - 1], path[next]))
                fresh.emplace_back(path[next - 1], path[next]);
        }
        for (const auto& [in, out] : fresh) {
            if (places[in] > places[out] && !putAfter(in, out, steps)) {
                // The cycle may need this path's other turns, but asking again costs more than it gains.
                refused.add(in, out);
                for (const auto& turn : fresh)
                    turns.remove(turn.first, turn.second);
                return false;
            }
            turns.add(in, out);
        }
        return true;
    }

private:
    /// Moves `out` and what depends on it behind `in`, unless `in` is among that.
    bool putAfter(int in, int out, std::int64_t& steps)
    {
        const int first = places[out];
        const int last = places[in];
        ++search;
        found[out] = search;
        for (open.assign(1, out); !open.empty();) {
            const int held = open.back();
            open.pop_back();
            const int at = fabric->channel(held).to;
            steps += fabric->degree(at);
            for (int next = fabric->firstChannel(at); next < fabric->firstChannel(at + 1); ++next) {
                if (places[next] > last || found[next] == search || !turns.has(held, next))
                    continue;
                if (next == in)
                    return false;
                found[next] = search;
                open.push_back(next);
            }
        }
        steps += last - first;
        std::stable_partition(order.begin() + first, order.begin() + last + 1,
                              [&](int id) { return found[id] != search; });
        for (int place = first; place <= last; ++place)
            places[order[place]] = place;
        return true;
    }

    const RoutingGraph* fabric;
    DependencyGraph turns;
    DependencyGraph refused;
    std::vector<int> order;
    std::vector<int> places;
    std::vector<std::int64_t> found;
    std::int64_t search = 0;
    std::vector<int> open;
    std::vector<std::pair<int, int>> fresh;
};

class Layering {
public:
    explicit Layering(ForwardingTable& itsTable) : fabric(itsTable.graph()), table(itsTable) {}

    int run()
    {
        measurePaths();
        for (int length = *std::max_element(lengths.begin(), lengths.end()); length > 1; --length) {
            auto itsLength = lengths.begin();
            forEachPair([&](int from, const Attachment& end) {
                if (*itsLength++ == length)
                    table.setLevel(table.columnOf(end), from, lowestLayer(pathOf(from, end)));
            });
        }
        return static_cast<int>(layers.size());
    }

private:
    template <class Visit> void forEachPair(Visit visit) const
    {
        table.forEachWay([&](const Attachment& end) {
            for (const int from : fabric.edgeSwitches())
                if (fabric.connects(from, end.at))
                    visit(from, end);
        });
    }

    const std::vector<int>& pathOf(int from, const Attachment& end)
    {
        path.clear();
        table.walk(from, end, [&](int id) { path.push_back(id); });
        return path;
    }

    /// Also orders the channels by how late they come in paths, which leaves the layers little to mend.
    void measurePaths()
    {
        std::vector<double> lateness(fabric.channelCount());
        std::vector<double> paths(fabric.channelCount(), 1);
        forEachPair([&](int from, const Attachment& end) {
            const auto length = static_cast<int>(pathOf(from, end).size());
            lengths.push_back(static_cast<std::uint8_t>(std::min(length, 255)));
            for (int hop = 0; hop < length; ++hop) {
                lateness[path[hop]] += 2 * hop + 1 - length;
                ++paths[path[hop]];
            }
        });
        order.resize(fabric.channelCount());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(),
                         [&](int a, int b) { return lateness[a] / paths[a] < lateness[b] / paths[b]; });
    }

    int lowestLayer(const std::vector<int>& channels)
    {
        if (steps > mostSearchSteps)
            throw std::invalid_argument(
                "the network is too large to sort its paths into lanes; take MIN or UPDN");
        for (std::size_t layer = 0; layer < mostLayers; ++layer) {
            if (layer == layers.size())
                layers.emplace_back(fabric, order);
            if (layers[layer].take(channels, steps))
                return static_cast<int>(layer);
        }
        throw std::invalid_argument("the routes need more than " + std::to_string(mostLayers) +
                                    " lanes. Take a routing that needs one, such as UPDN or UD_ITB");
    }

    const RoutingGraph& fabric;
    ForwardingTable& table;
    std::vector<std::uint8_t> lengths;
    std::vector<int> order;
    std::vector<Layer> layers;
    std::vector<int> path;
    std::int64_t steps = 0;
};

} // namespace

int layerPaths(ForwardingTable& table)
{
    DependencyGraph onOneLane(table.graph());
    table.addTurns(table.graph(), table.graph().activeHosts(), onOneLane);
    return onOneLane.findCycle().empty() ? 1 : Layering(table).run();
}

} // namespace cowsim
