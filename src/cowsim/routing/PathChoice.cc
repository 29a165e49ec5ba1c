#include "cowsim/routing/PathChoice.h"

#include "cowsim/routing/Candidates.h"

#include <algorithm>

namespace cowsim {
namespace {

/// With this many paths in a table, one more way for each pair balances no better.
constexpr std::size_t enoughPaths = std::size_t{1} << 16U;

/// Takes each path out in turn and puts back the cheapest candidate, where a channel's price is a power
/// of its load. As the power rises, this approaches the linear programme that minimises the greatest load.
class Balancer {
public:
    Balancer(const RoutingGraph& itsFabric, Candidates& itsCandidates, PathTable& itsTable, int stateCount)
        : fabric(itsFabric), candidates(itsCandidates), table(itsTable), loads(itsTable.pathLoads()),
          best(stateCount)
    {
    }

    void run()
    {
        if (loads.empty())
            return;
        // The many thin flows of a large table even out in fewer passes.
        const std::size_t pairs = fabric.edgeSwitches().size() * fabric.edgeSwitches().size();
        for (const int passSquarings : pairs > enoughPaths ? std::vector{3, 4} : std::vector{2, 3, 3, 4, 4}) {
            squarings = passSquarings;
            scale = 1 / std::max(*std::max_element(loads.begin(), loads.end()), 1.0);
            for (const int to : fabric.edgeSwitches()) {
                candidates.aimAt(to);
                for (const int from : fabric.edgeSwitches())
                    for (int way = 0; way < table.wayCount() && candidates.pathCount(from) > 1; ++way)
                        replace(from, table.path(from, to, way), table.pairsOn(from, to, way));
            }
        }
    }

private:
    struct Best {
        std::uint64_t search = 0;
        double price = 0;
        const Move* move = nullptr;
    };

    void replace(int from, Span<Step> path, double pairs)
    {
        table.walk(from, path, [&](int channel, Step /*step*/) { loads[channel] -= pairs; });
        ++search;
        cheapest(from, pairs);
        int state = from;
        for (Step& step : path) {
            const Move& move = *best[state].move;
            step = move.step;
            loads[move.channel] += pairs;
            state = move.next;
        }
    }

    double cheapest(int state, double pairs)
    {
        if (best[state].search == search)
            return best[state].price;
        Best found{search, 0, nullptr};
        for (const Move& move : candidates.options(state)) {
            double price = (loads[move.channel] + pairs / 2) * scale / fabric.capacity(move.channel);
            for (int done = 0; done < squarings; ++done)
                price *= price;
            price += cheapest(move.next, pairs);
            if (found.move == nullptr || price < found.price)
                found = {search, price, &move};
        }
        best[state] = found;
        return found.price;
    }

    const RoutingGraph& fabric;
    Candidates& candidates;
    PathTable& table;
    std::vector<double> loads;
    std::vector<Best> best;
    std::uint64_t search = 0;
    int squarings = 0;
    double scale = 1;
};

} // namespace

std::unique_ptr<PathTable> choosePaths(const RoutingGraph& fabric, const MoveGraph& graph,
                                       const PathChoice& choice, std::optional<int> root)
{
    const std::vector<int>& edges = fabric.edgeSwitches();
    const int ways =
        std::clamp(static_cast<int>(enoughPaths / (edges.size() * edges.size())), 1, choice.ways);
    auto table = std::make_unique<PathTable>(fabric, ways, mixKey(choice.key, "ITB hosts"), root);
    table->setItbHost(choice.itbHost);
    Candidates candidates(graph, choice.fewestItbs);
    for (const int to : edges) {
        candidates.aimAt(to);
        const std::uint64_t key = mixKey(choice.key, static_cast<std::uint64_t>(to));
        for (int way = 0; way < ways; ++way) {
            table->setPaths(to, way, [&](int from, std::vector<Step>& steps) {
                Random random(scramble(key + from + static_cast<std::uint64_t>(way) * fabric.switchCount()));
                if (choice.first)
                    candidates.takeFirst(from, steps);
                else
                    candidates.draw(from, random, steps);
            });
        }
    }
    if (choice.balance)
        Balancer(fabric, candidates, *table, graph.stateCount()).run();
    return table;
}

} // namespace cowsim
