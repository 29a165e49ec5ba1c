#include "cowsim/routing/RoutingGraph.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace cowsim {
namespace {

constexpr std::uint16_t unreached = std::numeric_limits<std::uint16_t>::max();

[[noreturn]] void refuseRoute(const std::string& cause)
{
    throw std::invalid_argument("the route " + cause);
}

} // namespace

RoutingGraph::RoutingGraph(PortMap connected)
    : portMap(std::move(connected)), channelAtPort(switchCount()), bySwitch(switchCount()),
      byHost(hostCount())
{
    for (int at = 0; at < switchCount(); ++at) {
        channelStart.push_back(channelCount());
        for (const FarEnd& end : portsOf(at)) {
            const auto port = static_cast<RouteFlit>(channelAtPort[at].size());
            channelAtPort[at].push_back(channelCount());
            if (end.kind == FarEnd::Switch) {
                channels.push_back(
                    {at, end.node, port, static_cast<RouteFlit>(channelCount() - firstChannel(at))});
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
        link.farLink = channels[channelAtPort[link.to][portsOf(link.from)[link.port].port]].link;
    for (int host = 0; host < hostCount(); ++host)
        if (isActive(host))
            active.push_back(host);
    measureDistances();
}

void RoutingGraph::measureDistances()
{
    distances.resize(switchCount());
    std::vector<std::int64_t> total(switchCount());
    std::vector<int> reached;
    for (int from = 0; from < switchCount(); ++from) {
        if (degree(from) == 0 && bySwitch[from].empty())
            continue;
        central.push_back(from);
        std::vector<std::uint16_t>& row = distances[from];
        row.assign(switchCount(), unreached);
        row[from] = 0;
        reached.assign(1, from);
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const int at = reached[next];
            total[from] += row[at];
            for (int id = firstChannel(at); id < firstChannel(at + 1); ++id) {
                if (const int to = channels[id].to; row[to] == unreached) {
                    row[to] = row[at] + 1;
                    reached.push_back(to);
                }
            }
        }
    }
    std::stable_sort(central.begin(), central.end(), [&](int a, int b) { return total[a] < total[b]; });
}

std::string RoutingGraph::describeChannel(int id) const
{
    const Channel& link = channels[id];
    return "switch " + std::to_string(link.from) + " port " + std::to_string(link.port) + " -> switch " +
           std::to_string(link.to);
}

int RoutingGraph::distanceToHost(int from, int host) const
{
    int nearest = unreached;
    for (const Attachment& end : byHost[host])
        nearest = std::min(nearest, distance(from, end.at));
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
        if (flit >= portsOf(at).size() || portsOf(at)[flit].kind == FarEnd::Nothing)
            refuseRoute("names port " + std::to_string(flit) + " of switch " + std::to_string(at) +
                        (flit >= portsOf(at).size() ? ", which is missing" : ", which has no working cable"));
        const FarEnd& end = portsOf(at)[flit];
        if (end.kind == FarEnd::Host) {
            atHost = end.node;
        } else {
            taken.push_back(channelAtPort[at][flit]);
            at = end.node;
        }
    }
    if (atHost != destination)
        refuseRoute("ends at " +
                    (atHost < 0 ? "switch " + std::to_string(at) : "host " + std::to_string(atHost)) +
                    ", not at host " + std::to_string(destination));
}

} // namespace cowsim
