#pragma once

#include "cowsim/net/Route.h"
#include "cowsim/routing/PortMap.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cowsim {

/// One direction of a cable between switches.
struct Channel {
    int from = 0;
    int to = 0;
    RouteFlit port = 0;    ///< of `from`
    RouteFlit link = 0;    ///< its place among the channels that leave `from`
    RouteFlit farLink = 0; ///< that of the cable's other direction
    RouteFlit farPort = 0; ///< of `to`
};

/// A lane of a channel, as one number. Lane 0 has the channel's own.
constexpr int laneShift = 24;

constexpr int onLane(int channel, int lane)
{
    return channel | lane << laneShift;
}

constexpr int channelOf(int laned)
{
    return laned & ((1 << laneShift) - 1);
}

constexpr int laneOfChannel(int laned)
{
    return laned >> laneShift;
}

/// A working cable between a host and a switch.
struct Attachment {
    int host = 0;
    int hostPort = 0;
    int at = 0;         ///< the switch
    RouteFlit port = 0; ///< of the switch
    RouteFlit rank = 0; ///< its place among the attachments of the switch
};

/// The working part of a network, as a graph to route on. Nodes keep their numbers. It is connected, or is
/// made of rails that meet only at hosts.
class RoutingGraph {
public:
    explicit RoutingGraph(PortMap connected);

    int switchCount() const { return static_cast<int>(portMap.switches.size()); }
    int hostCount() const { return static_cast<int>(portMap.hosts.size()); }
    /// The switches in use, in rising order of their summed distances.
    const std::vector<int>& switchesFromCentre() const;
    bool isInUse(int at) const { return rails[at] >= 0; }
    /// Whether links lead from one switch in use to another.
    bool connects(int from, int to) const { return rails[from] == rails[to]; }
    bool reaches(int from, int host) const;
    int railCount() const { return railsFound; }
    /// The switches that have hosts, in rising order.
    const std::vector<int>& edgeSwitches() const { return edges; }
    const std::vector<int>& activeHosts() const { return active; }
    bool isActive(int host) const { return host >= 0 && host < hostCount() && !attachmentsOf(host).empty(); }

    int channelCount() const { return static_cast<int>(channels.size()); }
    const Channel& channel(int id) const { return channels[id]; }
    /// The channels that leave a switch are numbered from here on, in the order of their ports.
    int firstChannel(int at) const { return channelStart[at]; }
    int degree(int at) const { return channelStart[at + 1] - channelStart[at]; }
    /// For a port that leads to a switch.
    int channelAt(int at, int port) const { return channelAtPort[at][port]; }
    /// Its data rate over that of the fastest channel; 1 where the cables have no rates.
    double capacity(int id) const { return capacities[id]; }
    /// The channels with the same ends as this one, itself included.
    const std::vector<int>& parallels(int id) const { return bundles[bundleOf[id]].channels; }
    /// One of parallels(). As `turn` counts up, each is taken in proportion to its rate.
    int parallelInTurn(int id, std::size_t turn) const
    {
        const std::vector<int>& turns = bundles[bundleOf[id]].turns;
        return turns[turn % turns.size()];
    }
    bool hasParallels() const { return bundles.size() < channels.size(); }
    /// "switch 3 port 5 -> switch 7", and then " on lane 1" for a result of onLane() above lane 0.
    std::string describeChannel(int id) const;

    const std::vector<Attachment>& attachmentsAt(int at) const { return bySwitch[at]; }
    const std::vector<Attachment>& attachmentsOf(int host) const { return byHost[host]; }
    /// Null unless the host has just one. Quicker than attachmentsOf(), as they lie side by side.
    const Attachment* soleAttachment(int host) const { return sole[host].at < 0 ? nullptr : &sole[host]; }
    /// Null if that port of the host does not work.
    const Attachment* attachment(int host, int port) const
    {
        for (const Attachment& candidate : byHost[host])
            if (candidate.hostPort == port)
                return &candidate;
        return nullptr;
    }
    const std::vector<FarEnd>& portsOf(int at) const { return portMap.switches[at]; }

    /// In links, between two switches in use. The first call for a `to` measures and keeps all its distances.
    int distance(int from, int to) const
    {
        if (distances[to].empty())
            distances[to] = distancesTo(to);
        return distances[to][from];
    }
    /// In links, from each switch; `unreached` where none lead there.
    std::vector<std::uint16_t> distancesTo(int to) const;
    static constexpr std::uint16_t unreached = 0xffff;
    /// In links, from a switch to the nearest port of a host.
    int distanceToHost(int from, int host) const;

    /// The channels that a route takes, as from onLane(), with `cut` at each ITB. Throws
    /// std::invalid_argument with the cause if it does not lead from the source to the destination.
    void follow(int source, int destination, const Route& route, std::vector<int>& taken) const;
    static constexpr int cut = -1;

    /// Work that goes over all pairs of nodes says here which of them it has reached.
    std::function<void(const char* step, std::size_t place, std::size_t count)> showProgress = [](auto...) {};

private:
    struct Bundle {
        std::vector<int> channels;
        std::vector<int> turns;
    };

    void findRails();
    void measureCapacities();
    void bundleParallels();

    PortMap portMap;
    std::vector<Channel> channels;
    std::vector<int> channelStart;
    std::vector<std::vector<int>> channelAtPort;
    std::vector<std::vector<Attachment>> bySwitch;
    std::vector<std::vector<Attachment>> byHost;
    std::vector<Attachment> sole; ///< by host; at no switch if it has none or several
    std::vector<double> capacities;
    std::vector<Bundle> bundles;
    std::vector<int> bundleOf;
    std::vector<int> rails; ///< of each switch; -1 if it is not in use
    int railsFound = 0;
    std::vector<int> edges;
    std::vector<int> active;
    mutable std::vector<int> central;
    mutable std::vector<std::vector<std::uint16_t>> distances;
};

using Fabric = RoutingGraph; ///< its released name

} // namespace cowsim
