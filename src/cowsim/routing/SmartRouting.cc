#include "cowsim/kernel/Registry.h"
#include "cowsim/routing/Candidates.h"
#include "cowsim/routing/RouteMapper.h"
#include "cowsim/routing/RoutingAlgorithm.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace cowsim {
namespace {

/// Of switches x turns^2, which the time follows. 256 switches of four links stay just below it.
constexpr double mostSmartWork = 2.5e9;

/// Forbids turns, one on each cycle of the channel dependency graph, until the shortest paths have none.
/// Parallel cables share their fate, so that a path may take any of them.
class CycleBreaker {
public:
    explicit CycleBreaker(const RouteMapper& mapper) : fabric(mapper.fabric()), allowed(fabric)
    {
        double turnCount = 0;
        for (int at = 0; at < fabric.switchCount(); ++at)
            turnCount += fabric.degree(at) * (fabric.degree(at) - 1.0);
        if (static_cast<double>(fabric.switchesFromCentre().size()) * turnCount * turnCount > mostSmartWork)
            throw std::invalid_argument(
                "the network is too large for smart routing, whose limit is 256 switches "
                "of four links, or fewer switches with more links");
        forEachTurn([&](int in, int out) { allowed.add(in, out); });
        targets.assign(fabric.edgeSwitches().size(), Target{0, DependencyGraph(fabric)});
        heights = depthFirstHeights(fabric, mapper.bestRoot(depthFirstHeights));
    }

    /// The turns of the paths that remain.
    DependencyGraph run()
    {
        std::vector<std::size_t> stale(targets.size());
        for (std::size_t target = 0; target < targets.size(); ++target)
            stale[target] = target;
        for (;;) {
            refresh(stale);
            DependencyGraph used(fabric);
            for (const Target& target : targets)
                used.addAll(target.turns);
            const std::vector<int> cycle = used.findCycle();
            if (cycle.empty())
                return used;
            const auto [in, out] = cheapestTurn(cycle);
            allowed.removeWithParallels(in, out);
            stale = usersOf(in, out);
        }
    }

private:
    /// The shortest allowed paths to one switch with hosts.
    struct Target {
        std::int64_t hops;
        DependencyGraph turns;
    };

    /// All but those that lead straight back.
    template <class Visit> void forEachTurn(Visit visit) const
    {
        for (int in = 0; in < fabric.channelCount(); ++in) {
            const Channel& channel = fabric.channel(in);
            for (int out = fabric.firstChannel(channel.to); out < fabric.firstChannel(channel.to + 1); ++out)
                if (fabric.channel(out).to != channel.from)
                    visit(in, out);
        }
    }

    /// Every cycle has such a turn, and the other turns keep all switches connected. A free choice of
    /// turns runs into long detours at the end, and carries a third less.
    bool turnsUp(int in, int out) const
    {
        const int height = heights[fabric.channel(in).to];
        return heights[fabric.channel(in).from] > height && heights[fabric.channel(out).to] > height;
    }

    std::int64_t totalHops(Candidates& candidates, std::size_t target) const
    {
        candidates.aimAt(fabric.edgeSwitches()[target]);
        std::int64_t hops = 0;
        for (const int from : fabric.edgeSwitches())
            hops += candidates.hops(from);
        return hops;
    }

    void refresh(const std::vector<std::size_t>& stale)
    {
        const MoveGraph graph = MoveGraph::ofTurns(fabric, allowed, ForbiddenTurns::Avoided);
        Candidates candidates(graph, false);
        for (const std::size_t target : stale) {
            targets[target] = {totalHops(candidates, target), DependencyGraph(fabric)};
            std::vector<bool> onPath(graph.stateCount());
            for (const int from : fabric.edgeSwitches())
                onPath[from] = true;
            for (auto state = candidates.states().rbegin(); state != candidates.states().rend(); ++state) {
                if (!onPath[*state])
                    continue;
                for (const Move& move : candidates.options(*state)) {
                    onPath[move.next] = true;
                    if (*state >= fabric.switchCount())
                        targets[target].turns.add(*state - fabric.switchCount(), move.channel);
                }
            }
        }
    }

    std::vector<std::size_t> usersOf(int in, int out) const
    {
        std::vector<std::size_t> users;
        for (std::size_t target = 0; target < targets.size(); ++target)
            if (targets[target].turns.has(in, out))
                users.push_back(target);
        return users;
    }

    /// The turn whose loss lengthens the paths least; on a tie, the one that the fewest targets use.
    std::pair<int, int> cheapestTurn(const std::vector<int>& cycle)
    {
        std::pair<int, int> cheapest;
        std::pair<std::int64_t, std::size_t> leastCost{std::numeric_limits<std::int64_t>::max(), 0};
        int in = cycle.back();
        for (const int out : cycle) {
            if (turnsUp(in, out)) {
                allowed.removeWithParallels(in, out);
                const MoveGraph graph = MoveGraph::ofTurns(fabric, allowed, ForbiddenTurns::Avoided);
                allowed.addWithParallels(in, out);
                Candidates candidates(graph, false);
                const std::vector<std::size_t> users = usersOf(in, out);
                std::pair<std::int64_t, std::size_t> cost{0, users.size()};
                for (auto target = users.begin(); target != users.end() && cost < leastCost; ++target)
                    cost.first += totalHops(candidates, *target) - targets[*target].hops;
                if (cost < leastCost) {
                    leastCost = cost;
                    cheapest = {in, out};
                }
            }
            in = out;
        }
        return cheapest;
    }

    const RoutingGraph& fabric;
    DependencyGraph allowed;
    std::vector<int> heights;
    std::vector<Target> targets;
};

} // namespace

class SmartRouting : public RoutingAlgorithm {
public:
    std::unique_ptr<RouteTable> computeTable(RouteMapper& mapper) override
    {
        const RoutingGraph& fabric = mapper.fabric();
        const auto forbidden =
            context().boolParameter("itbs") ? ForbiddenTurns::Buffered : ForbiddenTurns::Avoided;
        mapper.requireAtMost(PathTable::mostSwitches);
        PathChoice choice = mapper.pathChoice();
        choice.balance = true;
        choice.ways = static_cast<int>(intParameter("ways", 1, maxPorts));
        return choosePaths(fabric, MoveGraph::ofTurns(fabric, CycleBreaker(mapper).run(), forbidden), choice,
                           std::nullopt);
    }
};

COWSIM_MODEL(SmartRouting);

} // namespace cowsim
