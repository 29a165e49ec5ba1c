#include "cowsim/routing/PathTable.h"

#include "cowsim/kernel/Random.h"

#include <stdexcept>
#include <string>

namespace cowsim {
namespace {

void checkSize(std::size_t steps)
{
    if (steps > PathTable::mostSteps)
        throw std::invalid_argument("the paths between all switches add up to more than the limit of " +
                                    std::to_string(PathTable::mostSteps) + " links");
}

} // namespace

PathTable::PathTable(const RoutingGraph& itsFabric, int itsWays, std::uint64_t key, std::optional<int> root)
    : fabric(&itsFabric), ways(itsWays), itbKey(key), treeRoot(root),
      columns(static_cast<std::size_t>(itsFabric.switchCount()) * itsWays)
{
    std::size_t fewestSteps = 0;
    for (const int from : fabric->edgeSwitches())
        for (const int to : fabric->edgeSwitches())
            fewestSteps += fabric->connects(from, to) ? fabric->distance(to, from) : 0;
    checkSize(fewestSteps * ways);
}

void PathTable::replace(Column& old, Column column)
{
    checkSize(stepCount += column.steps.size() - old.steps.size());
    column.steps.shrink_to_fit();
    old = std::move(column);
}

int PathTable::pairsOn(int from, int to, int way) const
{
    const auto pairs =
        static_cast<int>(fabric->attachmentsAt(from).size() * fabric->attachmentsAt(to).size());
    return (pairs + ways - 1 - way) / ways;
}

std::vector<double> PathTable::pathLoads() const
{
    std::vector<double> loads(fabric->channelCount());
    forEachPath([&](int from, int to, int way) {
        const int pairs = pairsOn(from, to, way);
        walk(from, path(from, to, way), [&](int channel, Step /*step*/) { loads[channel] += pairs; });
    });
    return loads;
}

std::vector<double> PathTable::channelLoads() const
{
    const std::vector<double> named = pathLoads();
    std::vector<double> loads(named.size());
    for (int id = 0; id < fabric->channelCount(); ++id) {
        double capacity = 0;
        for (const int parallel : fabric->parallels(id)) {
            loads[id] += named[parallel];
            capacity += fabric->capacity(parallel);
        }
        loads[id] *= fabric->capacity(id) / capacity;
    }
    return loads;
}

std::size_t PathTable::firstTurn(int from, int to, int way) const
{
    // The ways of a switch pair go on where the one before stopped, and other switch pairs start elsewhere.
    std::size_t turn = mixKey(from, to) >> 32U;
    for (int earlier = 0; earlier < way; ++earlier)
        turn += pairsOn(from, to, earlier);
    return turn;
}

void PathTable::lookUp(int source, int destination, Route& route) const
{
    const Attachment* sole = fabric->soleAttachment(source);
    const Attachment& start = sole != nullptr ? *sole : *fabric->attachment(source, route.sourcePort);
    const Attachment& end = nearestPort(*fabric, start, destination, [&](const Attachment& port) {
        return path(start.at, port.at, 0).size();
    });
    const bool hasParallels = fabric->hasParallels();
    const int pair = ways == 1 && !hasParallels
                         ? 0
                         : end.rank * static_cast<int>(fabric->attachmentsAt(start.at).size()) + start.rank;
    const int way = ways == 1 ? 0 : pair % ways;
    const std::size_t turn = hasParallels ? firstTurn(start.at, end.at, way) + pair / ways : 0;
    Random draws(itbKey ^
                 (static_cast<std::uint64_t>(source) << 32U | static_cast<std::uint64_t>(destination)));
    walk(start.at, path(start.at, end.at, way), [&](int id, Step step) {
        const Channel& channel = fabric->channel(hasParallels ? fabric->parallelInTurn(id, turn) : id);
        if (step.itb() != Itb::None) {
            const std::vector<Attachment>& hosts = fabric->attachmentsAt(channel.from);
            const ItbHost rule = step.itb() == Itb::AnyHost ? itbHost : ItbHost::OfLink;
            const std::size_t rank = rule == ItbHost::Drawn   ? draws.below(hosts.size())
                                     : rule == ItbHost::First ? 0
                                                              : channel.link % hosts.size();
            route.flits.push_back(hosts[rank].port);
            route.flits.push_back(itbMarker);
        }
        route.flits.push_back(channel.port);
    });
    route.flits.push_back(end.port);
}

void PathTable::addTurns(const RoutingGraph& /*fabric*/, const std::vector<int>& sources,
                         DependencyGraph& turns) const
{
    std::vector<bool> sends(fabric->switchCount());
    for (const int source : sources)
        for (const Attachment& start : fabric->attachmentsOf(source))
            sends[start.at] = true;
    forEachPath([&](int from, int to, int way) {
        if (!sends[from] || pairsOn(from, to, way) == 0)
            return;
        int held = RoutingGraph::cut;
        walk(from, path(from, to, way), [&](int channel, Step step) {
            if (held != RoutingGraph::cut && step.itb() == Itb::None)
                turns.addWithParallels(held, channel);
            held = channel;
        });
    });
}

} // namespace cowsim
