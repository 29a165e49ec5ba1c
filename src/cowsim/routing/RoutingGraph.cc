#include "cowsim/routing/RoutingGraph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace cowsim {
namespace {

[[noreturn]] void refuseRoute(const std::string& cause)
{
    throw std::invalid_argument("the route " + cause);
}

} // namespace

RoutingGraph::RoutingGraph(PortMap connected)
    : portMap(std::move(connected)), channelAtPort(switchCount()), bySwitch(switchCount()),
      byHost(hostCount()), distances(switchCount())
{
    for (int at = 0; at < switchCount(); ++at) {
        channelStart.push_back(channelCount());
        for (const FarEnd& end : portsOf(at)) {
            const auto port = static_cast<RouteFlit>(channelAtPort[at].size());
            channelAtPort[at].push_back(channelCount());
            if (end.kind == FarEnd::Switch) {
                channels.push_back({at, end.node, port,
                                    static_cast<RouteFlit>(channelCount() - firstChannel(at)), 0,
                                    static_cast<RouteFlit>(end.port)});
            } else if (end.kind == FarEnd::Host) {
                bySwitch[at].push_back(
                    {end.node, end.port, at, port, static_cast<RouteFlit>(bySwitch[at].size())});
                byHost[end.node].push_back(bySwitch[at].back());
            }
        }
        if (!bySwitch[at].empty())
            edges.push_back(at);
    }
    channelStart.push_back(channelCount());
    for (Channel& link : channels)
        link.farLink = channels[channelAt(link.to, link.farPort)].link;
    for (int host = 0; host < hostCount(); ++host) {
        if (isActive(host))
            active.push_back(host);
        sole.push_back(byHost[host].size() == 1 ? byHost[host].front() : Attachment{host, 0, -1});
    }
    findRails();
    measureCapacities();
    bundleParallels();
}

void RoutingGraph::findRails()
{
    rails.assign(switchCount(), -1);
    for (const int first : edges) {
        if (isInUse(first))
            continue;
        const std::vector<std::uint16_t> row = distancesTo(first);
        for (int at = 0; at < switchCount(); ++at)
            if (row[at] != unreached)
                rails[at] = railsFound;
        ++railsFound;
    }
}

void RoutingGraph::measureCapacities()
{
    for (const Channel& link : channels)
        capacities.push_back(portsOf(link.from)[link.port].gbps);
    const double fastest = channels.empty() ? 0 : *std::max_element(capacities.begin(), capacities.end());
    for (double& capacity : capacities)
        capacity = capacity > 0 ? capacity / fastest : 1;
}

void RoutingGraph::bundleParallels()
{
    for (int at = 0; at < switchCount(); ++at) {
        std::map<int, int> towards;
        for (int id = firstChannel(at); id < firstChannel(at + 1); ++id) {
            const auto [entry, isNew] = towards.emplace(channels[id].to, static_cast<int>(bundles.size()));
            if (isNew)
                bundles.emplace_back();
            bundleOf.push_back(entry->second);
            bundles[entry->second].channels.push_back(id);
        }
    }
    constexpr long mostTurns = 16;
    for (Bundle& bundle : bundles) {
        double slowest = 1;
        for (const int id : bundle.channels)
            slowest = std::min(slowest, capacity(id));
        for (long round = 0; round < mostTurns; ++round)
            for (const int id : bundle.channels)
                if (round < std::lround(capacity(id) / slowest))
                    bundle.turns.push_back(id);
    }
}

std::vector<std::uint16_t> RoutingGraph::distancesTo(int to) const
{
    std::vector<std::uint16_t> row(switchCount(), unreached);
    row[to] = 0;
    std::vector<int> reached{to};
    for (std::size_t next = 0; next < reached.size() && reached.size() < row.size(); ++next) {
        const int at = reached[next];
        for (int id = firstChannel(at); id < firstChannel(at + 1); ++id) {
            if (const int far = channels[id].to; row[far] == unreached) {
                row[far] = row[at] + 1;
                reached.push_back(far);
            }
        }
    }
    return row;
}

const std::vector<int>& RoutingGraph::switchesFromCentre() const
{
    if (!central.empty())
        return central;
    std::vector<std::int64_t> total(switchCount());
    for (int at = 0; at < switchCount(); ++at) {
        if (!isInUse(at))
            continue;
        central.push_back(at);
        for (const std::uint16_t links : distancesTo(at))
            total[at] += links;
    }
    std::stable_sort(central.begin(), central.end(), [&](int a, int b) { return total[a] < total[b]; });
    return central;
}

bool RoutingGraph::reaches(int from, int host) const
{
    return std::any_of(byHost[host].begin(), byHost[host].end(),
                       [&](const Attachment& end) { return connects(from, end.at); });
}

std::string RoutingGraph::describeChannel(int id) const
{
    const Channel& link = channels[channelOf(id)];
    return "switch " + std::to_string(link.from) + " port " + std::to_string(link.port) + " -> switch " +
           std::to_string(link.to) +
           (laneOfChannel(id) == 0 ? "" : " on lane " + std::to_string(laneOfChannel(id)));
}

int RoutingGraph::distanceToHost(int from, int host) const
{
    int nearest = unreached;
    for (const Attachment& end : byHost[host])
        nearest = std::min(nearest, distance(end.at, from));
    return nearest;
}

void RoutingGraph::follow(int source, int destination, const Route& route, std::vector<int>& taken) const
{
    for (const int host : {source, destination})
        if (!isActive(host))
            throw std::invalid_argument("host " + std::to_string(host) + " is not in the working network");
    const Attachment* start = attachment(source, route.sourcePort);
    if (start == nullptr)
        refuseRoute("leaves by port " + std::to_string(route.sourcePort) + " of host " +
                    std::to_string(source) + ", which has no working cable");
    taken.clear();
    int at = start->at;
    int atHost = -1;
    for (const RouteFlit flit : route.flits) {
        if (flit == itbMarker) {
            if (atHost < 0)
                refuseRoute("has an I that does not follow a host's port, at switch " + std::to_string(at));
            taken.push_back(cut);
            atHost = -1;
            continue;
        }
        if (atHost >= 0)
            refuseRoute("goes on after reaching host " + std::to_string(atHost) + ", without an I");
        const std::size_t port = portOf(flit);
        if (port >= portsOf(at).size() || portsOf(at)[port].kind == FarEnd::Nothing)
            refuseRoute("names port " + std::to_string(port) + " of switch " + std::to_string(at) +
                        (port >= portsOf(at).size() ? ", which is missing" : ", which has no working cable"));
        const FarEnd& end = portsOf(at)[port];
        if (end.kind == FarEnd::Host) {
            atHost = end.node;
        } else {
            taken.push_back(onLane(channelAtPort[at][port], laneOf(flit)));
            at = end.node;
        }
    }
    if (atHost != destination)
        refuseRoute("ends at " +
                    (atHost < 0 ? "switch " + std::to_string(at) : "host " + std::to_string(atHost)) +
                    ", not at host " + std::to_string(destination));
}

} // namespace cowsim
