#include "cowsim/routing/ForwardingChoice.h"

#include <algorithm>

namespace cowsim {
namespace {

/// Options priced in the passes after the first. Large networks so get fewer, and their many thin flows
/// need fewer.
constexpr double affordablePrices = 1.5e8;

/// Lowers the sum over the channels of a power of their use. The higher the power, the more this is the
/// use of the busiest.
class TreeBalancer {
public:
    TreeBalancer(ForwardingTable& itsTable, NextHops& itsHops)
        : fabric(itsTable.graph()), table(itsTable), hops(itsHops), loads(fabric.channelCount()),
          flows(fabric.switchCount()), onward(fabric.switchCount())
    {
        for (int id = 0; id < fabric.channelCount(); ++id)
            slowness.push_back(1 / fabric.capacity(id));
    }

    /// As SSSP routing does: each destination gets the cheapest tree at the loads that the others have left.
    void growTrees()
    {
        forEachColumn([&] {
            growTree();
            addTree(1);
            measure();
        });
        if (2 * options < affordablePrices) {
            forEachColumn([&] {
                addTree(-1);
                growTree();
                addTree(1);
            });
        }
    }

    void adoptTrees()
    {
        forEachColumn([&] {
            addTree(1);
            measure();
        });
    }

    void moveBranches()
    {
        constexpr int passesAtAPower = 4;
        int passes = static_cast<int>(std::min(affordablePrices / (optionHops + 1), 3.0 * passesAtAPower));
        for (squarings = passes > passesAtAPower ? 2 : 3; squarings <= 4; ++squarings) {
            moved = true;
            for (int pass = 0; pass < passesAtAPower && moved && passes > 0; ++pass, --passes) {
                moved = false;
                forEachColumn([&] {
                    addTree(0);
                    for (const int at : hops.switches())
                        if (hops.options(at).size() > 1)
                            moveBranch(at);
                });
            }
        }
    }

private:
    template <class Work> void forEachColumn(Work work)
    {
        const std::string step = "pass " + std::to_string(++passesBegun) + " over the routes to switch";
        for (const int to : fabric.edgeSwitches()) {
            fabric.showProgress(step.c_str(), to, fabric.switchCount());
            hops.aimAt(to);
            for (int way = 0; way < table.waysTo(to); ++way) {
                column = table.columnOf(to, way);
                receivers = table.portsOnWay(to, way);
                work();
            }
        }
    }

    template <class Visit> void walk(int id, Visit visit) const
    {
        for (; id != DestinationRoutes::noChannel; id = table.channelIn(column, fabric.channel(id).to))
            visit(id);
    }

    void measure()
    {
        for (const int at : hops.switches()) {
            const auto count = static_cast<double>(hops.options(at).size());
            options += count;
            optionHops += 1 + (count > 1 ? count * hops.hops(at) : 0);
        }
    }

    double ownFlow(int at) const { return static_cast<double>(fabric.attachmentsAt(at).size()) * receivers; }

    /// Of adding a flow to a channel.
    double price(int id, double flow) const
    {
        double before = loads[id] * slowness[id];
        double after = before + flow * slowness[id];
        for (int done = 0; done < squarings; ++done) {
            before *= before;
            after *= after;
        }
        return after - before;
    }

    void growTree()
    {
        const double flow = ownFlow(hops.switches().front());
        for (const int at : hops.switches()) {
            int best = DestinationRoutes::noChannel;
            onward[at] = 0;
            for (const int id : hops.options(at)) {
                const double cost = price(id, flow) + onward[fabric.channel(id).to];
                if (best == DestinationRoutes::noChannel || cost < onward[at]) {
                    best = id;
                    onward[at] = cost;
                }
            }
            if (best != DestinationRoutes::noChannel)
                table.setChannel(column, best);
        }
    }

    /// Finds the flow through each switch, and adds `sign` times that to the loads.
    void addTree(int sign)
    {
        const std::vector<int>& switches = hops.switches();
        for (const int at : switches)
            flows[at] = ownFlow(at);
        for (auto at = switches.rbegin(); at + 1 != switches.rend(); ++at) {
            const int id = table.channelIn(column, *at);
            loads[id] += sign * flows[*at];
            flows[fabric.channel(id).to] += flows[*at];
        }
    }

    void addFlow(int first, double flow)
    {
        if (flow != 0) {
            walk(first, [&](int id) {
                loads[id] += flow;
                flows[fabric.channel(id).to] += flow;
            });
        }
    }

    /// Gives a switch, with all that flows through it, its cheapest way on. One that nothing passes gets the
    /// cheapest too, which makes it a fair choice for those behind it.
    void moveBranch(int at)
    {
        const double flow = flows[at];
        const auto costOf = [&](int first) {
            double cost = 0;
            walk(first, [&](int id) { cost += price(id, std::max(flow, 1.0)); });
            return cost;
        };
        const int present = table.channelIn(column, at);
        addFlow(present, -flow);
        int best = present;
        constexpr double beyondRounding = 1 - 1e-12;
        double least = costOf(present) * beyondRounding;
        for (const int id : hops.options(at)) {
            if (const double cost = costOf(id); cost < least) {
                best = id;
                least = cost;
            }
        }
        moved = moved || (best != present && flow > 0);
        table.setChannel(column, best);
        addFlow(best, flow);
    }

    const RoutingGraph& fabric;
    ForwardingTable& table;
    NextHops& hops;
    std::vector<double> loads; ///< pairs of host ports
    std::vector<double> slowness;
    std::vector<double> flows;
    std::vector<double> onward; ///< the price from each switch to the destination
    int passesBegun = 0;
    int column = 0;
    int receivers = 0;
    int squarings = 2;
    bool moved = false;
    double options = 0;
    double optionHops = 0;
};

} // namespace

std::unique_ptr<ForwardingTable> chooseForwarding(const RoutingGraph& fabric, NextHops& hops, int mostWays)
{
    auto table = std::make_unique<ForwardingTable>(fabric, mostWays);
    TreeBalancer balancer(*table, hops);
    balancer.growTrees();
    balancer.moveBranches();
    return table;
}

void evenOut(ForwardingTable& table, NextHops& hops)
{
    TreeBalancer balancer(table, hops);
    balancer.adoptTrees();
    balancer.moveBranches();
}

} // namespace cowsim
