#pragma once

#include "cowsim/net/Route.h"
#include "cowsim/routing/PortMap.h"

#include <cstdint>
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
};

/// A working cable between a host and a switch.
struct Attachment {
    int host = 0;
    int hostPort = 0;
    int at = 0;         ///< the switch
    RouteFlit port = 0; ///< of the switch
    RouteFlit rank = 0; ///< its place among the attachments of the switch
};

/// The working, connected part of a network, as a graph to route on. Nodes keep their numbers.
class RoutingGraph {
public:
    explicit RoutingGraph(PortMap connected);

    int switchCount() const { return static_cast<int>(portMap.switches.size()); }
    int hostCount() const { return static_cast<int>(portMap.hosts.size()); }
    /// The switches in use, in rising order of their summed distances.
    const std::vector<int>& switchesFromCentre() const { return central; }
    /// The switches that have hosts, in rising order.
    const std::vector<int>& edgeSwitches() const { return edges; }
    const std::vector<int>& activeHosts() const { return active; }
    bool isActive(int host) const { return host >= 0 && host < hostCount() && !attachmentsOf(host).empty(); }

    int channelCount() const { return static_cast<int>(channels.size()); }
    const Channel& channel(int id) const { return channels[id]; }
    /// The channels that leave a switch are numbered from here on, in the order of their ports.
    int firstChannel(int at) const { return channelStart[at]; }
    int degree(int at) const { return channelStart[at + 1] - channelStart[at]; }
    /// "switch 3 port 5 -> switch 7"
    std::string describeChannel(int id) const;

    const std::vector<Attachment>& attachmentsAt(int at) const { return bySwitch[at]; }
    const std::vector<Attachment>& attachmentsOf(int host) const { return byHost[host]; }
    /// Null if that port of the host does not work.
    const Attachment* attachment(int host, int port) const
    {
        for (const Attachment& candidate : byHost[host])
            if (candidate.hostPort == port)
                return &candidate;
        return nullptr;
    }
    const std::vector<FarEnd>& portsOf(int at) const { return portMap.switches[at]; }

    /// In links, between two switches in use.
    int distance(int from, int to) const { return distances[from][to]; }
    /// In links, from a switch to the nearest port of a host.
    int distanceToHost(int from, int host) const;

    /// The channels that a route takes, with `cut` at each ITB. Throws std::invalid_argument with the
    /// cause if it does not lead from the source to the destination.
    void follow(int source, int destination, const Route& route, std::vector<int>& taken) const;
    static constexpr int cut = -1;

private:
    void measureDistances();

    PortMap portMap;
    std::vector<Channel> channels;
    std::vector<int> channelStart;
    std::vector<std::vector<int>> channelAtPort;
    std::vector<std::vector<Attachment>> bySwitch;
    std::vector<std::vector<Attachment>> byHost;
    std::vector<int> central;
    std::vector<int> edges;
    std::vector<int> active;
    std::vector<std::vector<std::uint16_t>> distances;
};

using Fabric = RoutingGraph; ///< its released name

} // namespace cowsim
