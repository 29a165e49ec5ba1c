#include "cowsim/routing/QueueTuner.h"

#include "cowsim/routing/BlockingModel.h"
#include "cowsim/routing/Candidates.h"

#include <algorithm>
#include <numeric>

namespace cowsim {
namespace {

/// Turns priced in all passes together: one pass over 1,024 switches of 8 ports.
constexpr double mostWork = 7e7;

class QueueTuner {
public:
    QueueTuner(const RoutingGraph& itsFabric, const MoveGraph& itsRule, const QueueTuning& itsTuning,
               PathTable& itsTable)
        : fabric(itsFabric), rule(itsRule), tuning(itsTuning), table(itsTable), model(fabric),
          shortest(rule, false), onward(static_cast<std::size_t>(fabric.channelCount()) * (tuning.detour + 1))
    {
        table.forEachPath([&](int from, int to, int way) { addFlow(from, to, way, 1); });
        constexpr int settlingSteps = 20;
        for (int step = 0; step < settlingSteps; ++step)
            model.update();
    }

    void layPathsTo(int to)
    {
        shortest.aimAt(to);
        for (int way = 0; way < table.wayCount(); ++way) {
            for (const int from : fabric.edgeSwitches())
                addFlow(from, to, way, -1);
            model.update();
            ++search;
            table.setPaths(to, way,
                           [&](int from, std::vector<Step>& path) { takeCheapest(from, way, path); });
            for (const int from : fabric.edgeSwitches())
                addFlow(from, to, way, 1);
        }
    }

private:
    /// Every `stride`-th port of a switch from `first` on, `count` in all, with equal shares of a flow.
    struct Ports {
        int first;
        int count = 1;
        int stride = 1;

        int operator[](int index) const { return first + index * stride; }
    };

    struct Choice {
        std::uint64_t search = 0;
        double price = 0;
        const Move* move = nullptr;
        bool buffered = false;
        int spare = 0; ///< of the detour, after the move
    };

    int hostsAt(int at) const { return static_cast<int>(fabric.attachmentsAt(at).size()); }
    int queueOf(int at, int link) const { return fabric.degree(at) + link % hostsAt(at); }

    Ports senders(int from, int way) const
    {
        const int stride = std::gcd(hostsAt(from), table.wayCount());
        return {fabric.degree(from) + way % stride, hostsAt(from) / stride, stride};
    }

    void addFlow(int from, int to, int way, int sign)
    {
        if (!fabric.connects(from, to))
            return;
        const double flow = sign * table.pairsOn(from, to, way);
        Ports in = senders(from, way);
        const auto turn = [&](int at, int out, double amount) {
            for (int index = 0; index < in.count; ++index)
                model.addFlow(at, in[index], out, amount / in.count);
        };
        table.walk(from, table.path(from, to, way), [&](int id, Step step) {
            const Channel& channel = fabric.channel(id);
            if (step.itb() != Itb::None) {
                turn(channel.from, queueOf(channel.from, channel.link), flow);
                in = {queueOf(channel.from, channel.link)};
            }
            turn(channel.from, channel.link, flow);
            in = {channel.farLink};
        });
        for (int rank = 0; rank < hostsAt(to); ++rank)
            turn(to, fabric.degree(to) + rank, flow / hostsAt(to));
    }

    void takeCheapest(int from, int way, std::vector<Step>& path)
    {
        for (Choice next = cheapest(from, from, senders(from, way), tuning.detour); next.move != nullptr;
             next = after(*next.move, next.spare))
            path.emplace_back(next.move->step.link(), next.buffered ? Itb::LinkHost : Itb::None);
    }

    const Choice& after(const Move& move, int spare)
    {
        Choice& known = onward[static_cast<std::size_t>(move.channel) * (tuning.detour + 1) + spare];
        if (known.search != search) {
            const Channel& channel = fabric.channel(move.channel);
            known = cheapest(channel.to, move.next, {channel.farLink}, spare);
        }
        return known;
    }

    double price(int at, Ports in, int out) const
    {
        double sum = 0;
        for (int index = 0; index < in.count; ++index)
            sum += model.price(at, in[index], out);
        return sum / in.count;
    }

    Choice cheapest(int at, int state, Ports in, int spare)
    {
        Choice best{search};
        if (shortest.hops(state) == 0) {
            for (int rank = 0; rank < hostsAt(at); ++rank)
                best.price += price(at, in, fabric.degree(at) + rank) / hostsAt(at);
            return best;
        }
        const bool mayBuffer = in.first < fabric.degree(at) && hostsAt(at) > 0;
        for (const Move& move : rule.movesFrom(state)) {
            const int left = spare - (shortest.hops(move.next) + 1 - shortest.hops(state));
            if (shortest.hops(move.next) < 0 || left < 0)
                continue;
            const int link = move.step.link();
            const double rest = after(move, left).price;
            const auto consider = [&](double turn, bool buffered) {
                if (best.move == nullptr || rest + turn < best.price)
                    best = {search, rest + turn, &move, buffered, left};
            };
            if (move.step.itb() == Itb::None)
                consider(price(at, in, link), false);
            if (mayBuffer) {
                const int queue = queueOf(at, link);
                consider(price(at, in, queue) + model.price(at, queue, link), true);
            }
        }
        return best;
    }

    const RoutingGraph& fabric;
    const MoveGraph& rule;
    const QueueTuning& tuning;
    PathTable& table;
    BlockingModel model;
    Candidates shortest;
    std::vector<Choice> onward; ///< by the channel just taken and the detour left
    std::uint64_t search = 0;
};

} // namespace

void tuneQueues(const RoutingGraph& fabric, const MoveGraph& rule, const QueueTuning& tuning,
                PathTable& table)
{
    const double work = static_cast<double>(BlockingModel::turnCount(fabric)) *
                        static_cast<double>(fabric.edgeSwitches().size()) * table.wayCount();
    const int passes = static_cast<int>(std::min<double>(tuning.passes, mostWork / work));
    if (passes == 0)
        return;
    QueueTuner tuner(fabric, rule, tuning, table);
    for (int pass = 0; pass < passes; ++pass)
        for (const int to : fabric.edgeSwitches())
            tuner.layPathsTo(to);
}

} // namespace cowsim
